variable "create" { default = true }
variable "look_up" { default = true }
variable "vpc_id" { default = null }

data "aws_vpc" "shared" {
  count      = var.look_up ? 1 : 0
  cidr_block = "10.0.0.0/16"
}

resource "aws_security_group" "this" {
  count  = var.create ? 1 : 0
  vpc_id = coalesce(var.vpc_id, one(data.aws_vpc.shared[*].id))
}

resource "aws_security_group" "in_place" {
  name = data.aws_vpc.shared[0].cidr_block
  tags = { Network = data.aws_vpc.shared[0].id }
}

resource "aws_security_group" "ignored" {
  vpc_id = data.aws_vpc.shared[0].id
  lifecycle {
    ignore_changes = [vpc_id]
  }
}

resource "aws_ec2_tag" "only_a_tag" {
  resource_id = data.aws_vpc.shared[0].id
}
