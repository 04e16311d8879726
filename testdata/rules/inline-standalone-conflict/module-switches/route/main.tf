variable "table" {}

resource "aws_route" "r" { route_table_id = var.table }
