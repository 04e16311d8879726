# Shapes that real modules have, with no value that tfsteady could see. The plans use those in inputs/.

variable "on" {
  type = bool
}

variable "arns" {
  type = list(string)
}

resource "terraform_data" "switched" {
  count = var.on && length(var.arns) > 0 ? length(var.arns) : 0
  input = element(var.arns, count.index)
}

output "switched" {
  value = [try(terraform_data.switched[0].input, null), join(",", terraform_data.switched[*].input)]
}

variable "cidrs" {
  type = list(string)
}

variable "zones" {
  type = list(string)
}

resource "terraform_data" "subnet" {
  count = length(var.cidrs)
  input = [var.cidrs[count.index], element(var.zones, count.index), format("net-%03d", count.index + 1)]
}

resource "terraform_data" "table" {
  count = var.on ? length(var.cidrs) : 0
  input = "table-${count.index}"
}

resource "terraform_data" "association" {
  count = var.on ? length(var.cidrs) : 0
  input = [element(terraform_data.subnet.*.input, count.index), terraform_data.table[count.index].input]
}

output "subnets" {
  value = terraform_data.subnet.*.input
}

variable "tags" {
  type = map(string)
}

resource "terraform_data" "tag" {
  count = length(keys(var.tags))
  input = "${element(keys(var.tags), count.index)}=${element(values(var.tags), count.index)}"
}

variable "users" {
  type = string
}

resource "terraform_data" "split" {
  count = "${length(split(",", var.users))}"
  input = "${element(split(",", var.users), count.index)}"
}

variable "rules" {
  type = list(map(string))
}

resource "terraform_data" "rule" {
  count = var.on ? length(var.rules) : 0
  input = [var.rules[count.index]["rule_number"], lookup(var.rules[count.index], "port", null)]
}

variable "providers_of_identity" {
  type    = any
  default = []
}

resource "terraform_data" "untyped" {
  count = var.on ? length(var.providers_of_identity) : 0
  input = [lookup(element(var.providers_of_identity, count.index), "name"), lookup(element(var.providers_of_identity, count.index), "note", "")]
}

variable "teams" {
  default = []
}

locals {
  members = flatten([for team in var.teams : [for member in team.members : { team = team.name, user = member.name }]])
}

resource "terraform_data" "member" {
  for_each = { for i, member in local.members : i => member }
  input    = each.value
}

variable "apis" {
  type = list(string)
}

locals {
  active = [for api in ["container", "dataflow", "run"] : api if contains(var.apis, api)]
  grants = flatten([for api in local.active : [for cidr in var.cidrs : "${api},${cidr}"]])
}

resource "terraform_data" "grant" {
  count = length(local.grants)
  input = split(",", local.grants[count.index])
}

variable "zone_count" {
  default = 2
}

resource "terraform_data" "counted" {
  count = var.zone_count
  input = [sort(var.zones)[count.index], cidrsubnet("10.0.0.0/16", 4, count.index)]
}

variable "bindings" {
  type = list(object({ role = string, members = list(string) }))
}

resource "terraform_data" "binding" {
  count = length(var.bindings)
  input = var.bindings[count.index]
}

variable "pools" {
  type = list(object({ name = string, size = optional(number), disk = optional(number, 0), extra = optional(map(string), {}) }))
}

locals {
  counted_nodes = merge([for i, pool in var.pools : {
    for n in range(coalesce(pool.size, 0)) : "${i}-${n}-${pool.name}" => { pool_name = pool.name, index = n, disk = pool.disk }
  }]...)
  named_nodes = merge([for i, pool in var.pools : {
    for n, _ in pool.extra : "${i}-${n}-${pool.name}" => { pool_name = pool.name, index = tonumber(n), disk = pool.disk }
  }]...)
  nodes     = merge(local.counted_nodes, local.named_nodes)
  addresses = { for key, node in module.node : key => node.name }
}

module "node" {
  source   = "./child"
  for_each = local.nodes
  name     = "${each.value.pool_name}${each.value.index}"
}

resource "terraform_data" "volume" {
  for_each = { for key, node in local.nodes : key => node if node.disk >= 10 }
  input    = [module.node[each.key].name, local.nodes[each.key].disk, local.addresses[each.key]]
}

output "nodes" {
  value = values(module.node)[*].name
}

resource "terraform_data" "product" {
  count = length(var.arns) * length(var.zones)
  input = [var.arns[floor(count.index / length(var.zones))], var.zones[count.index % length(var.zones)]]
}

resource "terraform_data" "tagged" {
  count = length(var.tags) * length(var.arns)
  input = [values(var.tags)[floor(count.index / length(var.arns))], element(keys(var.tags), floor(count.index / length(var.arns))), element(var.arns, count.index)]
}

output "tagged" {
  value = terraform_data.tagged[*].input
}

resource "terraform_data" "second" {
  count = length(var.arns)
  input = [var.arns[count.index], try(var.zones[count.index], "none")]
}

terraform {
  backend "local" {}
}
