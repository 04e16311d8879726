variable "ranges" { type = set(string) }
variable "zones" { type = map(string) }
variable "eni" {}

locals {
  routes = [for cidr in var.ranges : { cidr_block = cidr, network_interface_id = var.eni, gateway_id = null }]
}

resource "aws_route_table" "dynamic" {
  dynamic "route" {
    for_each = var.ranges
    iterator = range
    content {
      cidr_block           = range.value
      network_interface_id = var.eni # want `(?s)for_each += var.ranges.*destination_cidr_block = each.value.*to += aws_route.dynamic\[each.key\]`
    }
  }
}

resource "aws_route_table" "each" {
  for_each = var.zones
  route = [{
    ipv6_cidr_block      = "::/0"
    cidr_block           = ""
    instance_id          = ""
    network_interface_id = each.value # want `(?s)route_table_id += aws_route_table.each\[each.key\].id\n +destination_ipv6_cidr_block = "::/0"`
  }]
}

resource "aws_route_table" "computed" {
  route = local.routes # want `(?s)for item in local.routes : item.cidr_block => item.*= each.value.network_interface_id`
}
