terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 4.0" }
  }
}

resource "aws_autoscaling_group" "bare" {}

resource "aws_autoscaling_attachment" "x" {
  autoscaling_group_name = aws_autoscaling_group.bare.name
  elb                    = "front"
}
