variable "queues" { default = { mail = 30, sms = 60 } }
variable "queue_count" { default = 2 }
variable "on" { default = true }
data "aws_subnets" "all" {}

locals {
  dashed = split(",", "${lower(replace(join(",", keys(var.queues)), "_", "-"))},spare")
}

resource "terraform_data" "through_text" {
  count = length(local.dashed)
  input = local.dashed[count.index] # want `by position`
}

resource "terraform_data" "by_hand" {
  count = var.queue_count
  input = keys(var.queues)[count.index] # want `by position`
}

resource "terraform_data" "in_step" {
  count = var.queue_count
  input = element(keys(var.queues), count.index) # want `by position`
}

resource "terraform_data" "replicas" {
  count = 5
  input = [element(keys(var.queues), count.index), keys(var.queues)[count.index % 2], sort(data.aws_subnets.all.ids)[count.index]]
}

resource "terraform_data" "switched" {
  count = var.on ? 1 : 0
  input = keys(var.queues)[count.index]
}

variable "extra" { default = {} }
variable "extra_count" { default = 0 }

resource "terraform_data" "none_by_default" {
  count = var.on ? var.extra_count : 0
  input = try(values(var.extra)[count.index], null) # want `by position`
}

resource "terraform_data" "through_json" {
  count = length(var.queues)
  input = jsondecode(jsonencode(keys(var.queues)))[count.index] # want `by position`
}
