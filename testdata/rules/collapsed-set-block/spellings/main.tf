variable "subnets" {}
variable "subnet" {}
variable "twice" { default = ["subnet-0a", "subnet-0b", "subnet-0a"] }
variable "once" { default = ["subnet-0a", "subnet-0b"] }

module "net" { source = "./net" }

resource "aws_route53_resolver_endpoint" "element" {
  ip_address { subnet_id = var.subnets[0] }
  ip_address { subnet_id = element(var.subnets, 1) }
  ip_address { subnet_id = element(var.subnets, 0) } # want "merges them"
}

resource "aws_route53_resolver_endpoint" "outputs" {
  ip_address { subnet_id = module.net.first }
  ip_address { subnet_id = module.net.other }
  ip_address { subnet_id = module.net.second } # want "merges them"
}

resource "aws_route53_resolver_endpoint" "written" {
  dynamic "ip_address" {
    for_each = [var.subnet, var.subnet]
    content { subnet_id = ip_address.value } # want "merges them"
  }
}

resource "aws_route53_resolver_endpoint" "twice" {
  dynamic "ip_address" {
    for_each = var.twice
    content { subnet_id = ip_address.value } # want "merges them"
  }
}

resource "aws_route53_resolver_endpoint" "once" {
  dynamic "ip_address" {
    for_each = var.once
    content { subnet_id = ip_address.value }
  }
}

locals {
  doubled = [var.subnet, var.subnet]
}

resource "aws_route53_resolver_endpoint" "listed_in_a_local" {
  dynamic "ip_address" {
    for_each = local.doubled
    content { subnet_id = ip_address.value } # want "merges them"
  }
}

resource "aws_route53_resolver_endpoint" "parenthesised" {
  ip_address = ([{ subnet_id = var.subnet }, ({ subnet_id = var.subnet })]) # want "merges them"
}
