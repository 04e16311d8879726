variable "zones" { type = map(list(string)) }
variable "on" {}

resource "aws_route_table" "product" {
  for_each = var.zones
  route { # want `(?s)for item in value : "\$\{key\} \$\{item\}".*aws_route_table.product\[each.value.key\].id\n +destination_cidr_block = each.value.item`
    cidr_block = "0.0.0.0/0"
    gateway_id = "igw-01"
  }
  dynamic "route" {
    for_each = each.value
    content {
      cidr_block = route.value
      gateway_id = "igw-01"
    }
  }
}

resource "aws_route" "product" { route_table_id = aws_route_table.product["a"].id }

resource "aws_route_table" "switched" {
  dynamic "route" { # want `count += length\(var.on \? \[1\] : \[\]\)`
    for_each = var.on ? [1] : []
    content {
      cidr_block = "0.0.0.0/0"
      gateway_id = "igw-01"
    }
  }
}

resource "aws_route" "switched" {
  count          = var.on ? 1 : 0
  route_table_id = aws_route_table.switched.id
}

resource "aws_security_group" "sources" {
  ingress { # want `"sources_ingress" [^}]*cidr_blocks += \["10.0.0.0/8"\]\n  \}\n[^}]*"sources_ingress_self" [^}]*"ingress"\n +self += true`
    cidr_blocks     = ["10.0.0.0/8"]
    security_groups = []
    self            = true
  }
}

resource "aws_vpc_security_group_ingress_rule" "sources" { security_group_id = aws_security_group.sources.id }

resource "aws_iam_role" "empty" {
  inline_policy {} # want `delete the empty block`
}

resource "aws_iam_role_policy" "empty" { role = aws_iam_role.empty.id }
