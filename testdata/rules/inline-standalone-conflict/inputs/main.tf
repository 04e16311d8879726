variable "ports" { default = [80, 443] }
variable "rules" { type = list(object({ port = number })) }
variable "none" { default = [] }
variable "create" {}
variable "extra" {}

resource "aws_security_group" "default" {
  dynamic "ingress" { # want "rule.default adds"
    for_each = var.ports
    content {}
  }
}

resource "aws_vpc_security_group_ingress_rule" "default" {
  security_group_id = aws_security_group.default.id
}

resource "aws_security_group" "tfvars" {
  dynamic "ingress" { # want "rule.tfvars adds"
    for_each = var.rules
    content {}
  }
}

resource "aws_vpc_security_group_ingress_rule" "tfvars" {
  security_group_id = aws_security_group.tfvars.id
}

resource "aws_security_group" "padded" {
  dynamic "ingress" { # want "rule.padded adds"
    for_each = concat([22], var.none)
    content {}
  }
}

resource "aws_vpc_security_group_ingress_rule" "padded" {
  security_group_id = aws_security_group.padded.id
}

resource "aws_security_group" "empty" {
  dynamic "ingress" {
    for_each = var.none
    content {}
  }
}

resource "aws_vpc_security_group_ingress_rule" "empty" {
  security_group_id = aws_security_group.empty.id
}

resource "aws_security_group" "made_from_empty" {
  dynamic "ingress" {
    for_each = [for p in var.none : { port = 22 }]
    content {}
  }
}

resource "aws_vpc_security_group_ingress_rule" "made_from_empty" {
  security_group_id = aws_security_group.made_from_empty.id
}

resource "aws_security_group" "either" {
  dynamic "ingress" {
    for_each = var.ports
    content {}
  }
}

resource "aws_vpc_security_group_ingress_rule" "either" {
  count             = length(var.ports) == 0 ? 1 : 0
  security_group_id = aws_security_group.either.id
}

resource "aws_route_table" "needed" {
  count = var.create ? 1 : 0
  route {} # want "aws_route.needs_it adds"
}

resource "aws_route" "needs_it" {
  count          = var.extra ? 1 : 0
  route_table_id = join("", aws_route_table.needed[*].id)
}
