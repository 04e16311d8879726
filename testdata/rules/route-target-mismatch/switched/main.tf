variable "private" {}
variable "mode" {}
variable "wanted" {}
variable "cidrs" {}

resource "aws_nat_gateway" "n" {}
resource "aws_internet_gateway" "i" {}

locals {
  public  = !var.private
  hop     = var.private ? aws_nat_gateway.n.id : aws_internet_gateway.i.id
  by_mode = var.mode == "nat" ? aws_nat_gateway.n.id : aws_internet_gateway.i.id
}

# These routes exist only when the internet gateway is chosen.
resource "aws_route" "plain" {
  count      = var.private ? 0 : 1
  gateway_id = local.hop
}

resource "aws_route" "negated_in_a_local" {
  count      = local.public ? 1 : 0
  gateway_id = try(local.hop, null)
}

resource "aws_route" "multiplied" {
  count      = length(var.cidrs) * (var.private ? 0 : 1)
  gateway_id = local.hop
}

resource "aws_route_table" "another_mode" {
  dynamic "route" {
    for_each = var.mode == "public" ? var.cidrs : []
    content { gateway_id = local.by_mode }
  }
}

resource "aws_route" "wrong_side" {
  count      = var.private ? 1 : 0
  gateway_id = local.hop # want "a NAT gateway"
}

resource "aws_route" "another_switch" {
  count      = var.wanted ? 1 : 0
  gateway_id = local.hop # want "a NAT gateway"
}

module "sorted" {
  source = "./sorted"
  kind   = var.mode
  cidrs  = var.cidrs
  target = aws_nat_gateway.other.id
}

resource "aws_nat_gateway" "other" {}
