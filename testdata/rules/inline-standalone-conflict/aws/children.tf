resource "aws_security_group_rule" "x" {
  type              = "ingress"
  security_group_id = aws_security_group.x.id
}

resource "aws_vpc_security_group_ingress_rule" "x" { security_group_id = aws_security_group.x.id }
resource "aws_vpc_security_group_egress_rule" "x" { security_group_id = aws_security_group.x.id }

resource "aws_security_group_rule" "default" {
  type              = "ingress"
  security_group_id = aws_vpc.x.default_security_group_id
}

resource "aws_route" "x" { route_table_id = aws_route_table.x.id }
resource "aws_route" "default" { route_table_id = aws_vpc.x.default_route_table_id }

resource "aws_vpn_gateway_route_propagation" "x" {
  route_table_id = aws_route_table.x.id
  vpn_gateway_id = "vgw-02"
}

resource "aws_network_acl_rule" "x" { network_acl_id = aws_network_acl.x.id }

resource "aws_network_acl_rule" "default" {
  network_acl_id = aws_default_network_acl.x.id
  egress         = true
}

resource "aws_iam_role_policy" "x" { role = "etl" }

resource "aws_iam_role_policy_attachment" "x" {
  role       = aws_iam_role.x.name
  policy_arn = "arn:b"
}

resource "aws_iam_role_policy_attachment" "holder" {
  role       = "two"
  policy_arn = "arn:c"
}

resource "aws_iam_user_policy_attachment" "holder" {
  user       = "u"
  policy_arn = "arn:c"
}

resource "aws_iam_group_policy_attachment" "holder" {
  group      = "g"
  policy_arn = "arn:c"
}

resource "aws_ec2_managed_prefix_list_entry" "x" { prefix_list_id = aws_ec2_managed_prefix_list.x.id }

resource "aws_ec2_tag" "x" {
  resource_id = aws_subnet.x.id
  key         = "team"
}

resource "aws_volume_attachment" "x" { instance_id = aws_instance.x.id }
resource "aws_route53_zone_association" "x" { zone_id = aws_route53_zone.x.zone_id }

resource "aws_network_interface_sg_attachment" "x" {
  network_interface_id = aws_network_interface.x.id
  security_group_id    = aws_security_group.x.id
}

resource "aws_network_interface_sg_attachment" "instance" {
  network_interface_id = aws_instance.x.primary_network_interface_id
  security_group_id    = "sg-02"
}

resource "aws_vpc_endpoint_route_table_association" "x" {
  vpc_endpoint_id = aws_vpc_endpoint.x.id
  route_table_id  = "rtb-02"
}

resource "aws_vpc_endpoint_subnet_association" "x" {
  vpc_endpoint_id = aws_vpc_endpoint.x.id
  subnet_id       = "subnet-02"
}

resource "aws_s3_bucket_versioning" "x" {
  bucket = aws_s3_bucket.x.bucket
  versioning_configuration { status = "Enabled" }
}

resource "aws_autoscaling_attachment" "x" {
  autoscaling_group_name = aws_autoscaling_group.x.name
  lb_target_group_arn    = "arn:b"
}

resource "aws_elb_attachment" "x" {
  elb      = aws_elb.x.id
  instance = "i-02"
}
