variable "set" { default = "2.4.1" }
variable "unset" { default = null }
variable "from_tfvars" { default = "" }
variable "required" { type = string }
variable "off" { default = false }
variable "stage" { default = "prod" }
variable "tags" { default = { Built = "by hand" } }

locals {
  now    = timestamp()
  suffix = { dev = uuid(), prod = "live" }
}

resource "terraform_data" "unused" {
  input = [
    coalesce(var.set, timestamp()),
    coalesce(var.unset, var.from_tfvars, local.now),
    coalesce(var.required, timestamp()),
    coalescelist([var.set], [uuid()]),
    try(var.tags.Built, timestamp()),
    lookup(var.tags, "Built", timestamp()),
    merge({ Built = timestamp() }, var.tags),
    var.set != "" ? var.set : timestamp(),
    var.required == null ? timestamp() : var.required,
    var.off ? timestamp() : "",
    local.suffix[var.stage],
  ]
}

resource "terraform_data" "used" {
  input = [
    coalesce(var.unset, timestamp()),               # want "reaches input"
    coalesce(uuid(), var.set),                      # want "reaches input"
    coalescelist([], [uuid()]),                     # want "reaches input"
    try(var.tags.Other, timestamp()),               # want "reaches input"
    lookup(var.tags, "Other", timestamp()),         # want "reaches input"
    merge({ Other = timestamp() }, var.tags),       # want "reaches input"
    merge(var.tags, { Built = timestamp() }),       # want "reaches input"
    var.unset != null ? var.unset : timestamp(),    # want "reaches input"
    var.required != "" ? timestamp() : "",          # want "reaches input"
    var.off ? "" : timestamp(),                     # want "reaches input"
    { dev = "test", prod = uuid() }[var.stage],     # want "reaches input"
    var.required == "nightly" ? timestamp() : "v1", # want "reaches input"
  ]
}

module "defaulted" {
  source = "./image"
}

module "passed_on" {
  source  = "./image"
  release = var.set
}

module "woken" { # want "module.woken.terraform_data.this"
  source  = "./image"
  release = null
}

module "disabled" {
  source  = "./image"
  release = null
  lifecycle {
    enabled = false
  }
}
