variable "public" {}
variable "front" {}
variable "egress" {}
variable "targets" {}

resource "aws_route" "listed" {
  count      = 2
  gateway_id = element(var.targets, count.index)
}

resource "aws_route" "chosen" {
  gateway_id = var.public ? var.front : var.egress
}
