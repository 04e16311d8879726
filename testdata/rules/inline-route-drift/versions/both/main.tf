terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 4.0" }
  }
}

resource "aws_default_route_table" "t" {
  route {
    cidr_block           = "0.0.0.0/0"
    network_interface_id = "eni-01" # want `^note: `
  }
  route {
    cidr_block  = "10.1.0.0/16"
    instance_id = "i-01" # want `(?s)^warning: .*data "aws_instance" "t_2".*= data.aws_instance.t_2.network_interface_id`
  }
}
