variable "routes" { default = [] }

resource "aws_route_table" "t" {
  dynamic "route" {
    for_each = var.routes
    content {
      cidr_block = route.value
      gateway_id = "igw-01"
    }
  }
}

output "id" { value = aws_route_table.t.id }
