variable "enis" { type = "list" }

resource "aws_route_table" "t" {
  count = 2
  route {
    cidr_block           = "0.0.0.0/0"
    network_interface_id = "${element(var.enis, count.index)}" # want `(?s)= "\$\{element\(var.enis, count.index\)\}".*terraform import aws_route.t`
  }
}
