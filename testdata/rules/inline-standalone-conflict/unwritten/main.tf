terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 4.0" }
  }
}

resource "aws_autoscaling_group" "bare" {} # want `(?s)not written on AWS provider below 5.1 \(here: ~> 4.0\).*target_group_arns = \["arn:a"\]`

resource "aws_autoscaling_group" "ignoring" {
  lifecycle {
    ignore_changes = [target_group_arns]
  }
}

resource "aws_autoscaling_attachment" "x" {
  for_each               = { a = aws_autoscaling_group.bare.name, b = aws_autoscaling_group.ignoring.name }
  autoscaling_group_name = each.value
  lb_target_group_arn    = "arn:a"
}

resource "aws_vpc" "x" {}

resource "aws_default_route_table" "x" { # want `sets propagating_vgws as a whole, even when it is not written`
  default_route_table_id = aws_vpc.x.default_route_table_id
}

resource "aws_route_table" "own" {}

resource "aws_vpn_gateway_route_propagation" "by_vpc" {
  route_table_id = aws_vpc.x.default_route_table_id
  vpn_gateway_id = "vgw-01"
}

resource "aws_vpn_gateway_route_propagation" "own" {
  route_table_id = aws_route_table.own.id
  vpn_gateway_id = "vgw-01"
}

resource "aws_dynamodb_table" "x" {} # want `ignore_changes = \[replica\]`
resource "aws_dynamodb_table_replica" "x" { global_table_arn = aws_dynamodb_table.x.arn }

resource "aws_vpc_endpoint" "x" {
  security_group_ids = ["sg-01"] # want `\["sg-01", "sg-02"\]`
}

resource "aws_vpc_endpoint_security_group_association" "x" {
  vpc_endpoint_id   = aws_vpc_endpoint.x.id
  security_group_id = "sg-02"
}

resource "aws_vpc_endpoint_service" "x" {
  allowed_principals = ["arn:a"] # want `\["arn:a", "arn:b"\]`
}

resource "aws_vpc_endpoint_service_allowed_principal" "x" {
  vpc_endpoint_service_id = aws_vpc_endpoint_service.x.id
  principal_arn           = "arn:b"
}
