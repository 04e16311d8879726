variable "kind" {}
variable "cidrs" {}
variable "target" {}

resource "aws_route" "public" {
  count      = length(var.cidrs) * (var.kind == "nat" ? 0 : 1)
  gateway_id = var.target
}

resource "aws_route" "private" {
  count          = length(var.cidrs) * (var.kind == "nat" ? 1 : 0)
  nat_gateway_id = var.target
}
