resource "aws_route_table" "t" {
  route {
    cidr_block           = "0.0.0.0/0"
    network_interface_id = "eni-01" # want `(?s)^warning: .*to = aws_route.t\n.*t.id}_0.0.0.0/0".*remove them after the apply.*version = ">= 5.0"`
  }
}
