provider "aws" {
  version = "~> 2.70"
}

resource "aws_route_table" "converges" {
  route {
    cidr_block           = "0.0.0.0/0"
    network_interface_id = "eni-01"
    instance_id          = "i-01"
  }
}
