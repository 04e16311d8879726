terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 5.0" }
  }
}

resource "aws_instance" "nat" {}

resource "aws_route_table" "t" {
  route {
    cidr_block           = "0.0.0.0/0"
    network_interface_id = "eni-01"
  }
  route {
    cidr_block  = "10.1.0.0/16"
    instance_id = aws_instance.nat.id # want `(?s)^error: .*network_interface_id = aws_instance.nat.primary_network_interface_id`
  }
}
