variable "kind" {}
variable "target" {}

resource "aws_route" "public" {
  count      = var.kind == "igw" ? 1 : 0
  gateway_id = var.target
}

resource "aws_route" "private" {
  count          = var.kind == "nat" ? 1 : 0
  nat_gateway_id = var.target
}
