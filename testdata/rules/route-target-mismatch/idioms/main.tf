variable "stage" {}
variable "public" {}
variable "hub" { default = "tgw-0a" }
variable "hubs" { default = { test = "tgw-0a", live = "tgw-0b" } }
variable "mixed" { default = { test = "igw-0a", live = "tgw-0b" } }

resource "aws_nat_gateway" "counted" { count = 2 }
resource "aws_nat_gateway" "named" { for_each = var.hubs }
resource "aws_internet_gateway" "front" {}

locals {
  exits = { public = aws_internet_gateway.front.id, private = aws_nat_gateway.counted[0].id }
}

resource "aws_route" "default" {
  gateway_id = var.hub # want "rename the argument, if the input is a transit gateway"
}

resource "aws_route" "table_of_one_kind" {
  gateway_id = lookup(var.hubs, var.stage) # want "a transit gateway"
}

resource "aws_route" "table_of_several_kinds" {
  gateway_id = lookup(var.mixed, var.stage)
}

resource "aws_route" "every_entry" {
  for_each   = local.exits
  gateway_id = local.exits[each.key] # want "a NAT gateway"
}

module "bracketed" {
  source  = "./table"
  public  = var.public
  front   = aws_internet_gateway.front.id
  egress  = "igw-0a"
  targets = ["${aws_nat_gateway.counted.*.id}"] # want "aws_route.listed has"
}

module "joined" {
  source  = "./table"
  public  = var.public
  front   = aws_internet_gateway.front.id
  egress  = join("", aws_nat_gateway.counted[*].id) # want "aws_route.chosen has"
  targets = [for name, nat in aws_nat_gateway.named : nat.id if name != "test"] # want "aws_route.listed has"
}
