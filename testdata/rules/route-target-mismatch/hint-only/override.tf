resource "aws_route" "overridden" {
  gateway_id = "nat-01" # want `NAT`
}
