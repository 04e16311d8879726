terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 4.0" }
  }
}

resource "aws_route_table" "t" {
  route {
    cidr_block           = "0.0.0.0/0"
    network_interface_id = "eni-01" # want `^error: .*below 5.0.*here: ~> 4.0`
  }
  route {
    cidr_block  = "10.1.0.0/16"
    instance_id = "i-01" # want `^note: .*5.0 and later refuse`
  }
}
