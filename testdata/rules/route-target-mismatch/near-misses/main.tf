provider "aws" {
  version = "~> 2.70"
}

resource "aws_nat_gateway" "n" {}
resource "aws_internet_gateway" "i" {}
resource "aws_vpn_gateway" "v" {}
resource "aws_instance" "box" {}

variable "private" {}
variable "kind" {}

locals {
  hop  = var.private ? aws_nat_gateway.n.id : aws_internet_gateway.i.id
  hops = { nat = aws_nat_gateway.n.id, igw = aws_internet_gateway.i.id }
}

resource "aws_route" "vpn" { gateway_id = aws_vpn_gateway.v.id }
resource "aws_route" "local" { gateway_id = "local" }
resource "aws_route" "input" { gateway_id = var.kind }
resource "aws_route" "a_name" { gateway_id = "nat-gateway" }
resource "aws_route" "attribute" { network_interface_id = aws_nat_gateway.n.network_interface_id }
resource "aws_route" "interface" { network_interface_id = aws_instance.box.primary_network_interface_id }
resource "aws_route" "before_its_argument" { gateway_id = "vpce-01" }
resource "aws_route" "constant_key" { gateway_id = local.hops["igw"] }
resource "aws_route" "computed_key" { gateway_id = local.hops[var.kind] }
resource "aws_route" "decided" { gateway_id = true ? aws_internet_gateway.i.id : aws_nat_gateway.n.id }

resource "aws_route" "sorted" {
  gateway_id     = var.private ? null : local.hop
  nat_gateway_id = var.private ? local.hop : null
}

resource "aws_route" "public" {
  count      = var.private ? 0 : 1
  gateway_id = local.hop
}

resource "aws_route" "filtered" {
  for_each   = { for kind, id in local.hops : kind => id if kind == "igw" }
  gateway_id = each.value
}

resource "aws_route_table" "by_prefix" {
  dynamic "route" {
    for_each = local.hops
    content {
      gateway_id     = substr(route.value, 0, 4) == "nat-" ? null : route.value
      nat_gateway_id = substr(route.value, 0, 4) == "nat-" ? route.value : null
    }
  }
}

resource "aws_route_table" "ignored" {
  route {
    gateway_id = aws_nat_gateway.n.id
  }
  lifecycle {
    ignore_changes = all
  }
}
