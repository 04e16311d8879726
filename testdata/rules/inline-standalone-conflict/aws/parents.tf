resource "aws_security_group" "x" {
  ingress { # want `(?s)x sets ingress as a whole while aws_security_group_rule.x and 1 more add.*"x_ingress".*type += "ingress"\n +source_security_group_id = "sg-01"`
    security_groups = ["sg-01"]
  }
  egress = [] # want `(?s)sets egress.*egress = null`
}

resource "aws_vpc" "x" {}

resource "aws_default_security_group" "x" {
  vpc_id = aws_vpc.x.id
  ingress {} # want `aws_security_group_rule.default`
}

resource "aws_route_table" "x" {
  propagating_vgws = ["vgw-01"] # want `propagating_vgws = \["vgw-01", "vgw-02"\]`
  route { # want `(?s)resource "aws_route" "x_inline".*import \{.*remove them after the apply`
    cidr_block = "0.0.0.0/0"
    gateway_id = "igw-01"
  }
}

resource "aws_default_route_table" "x" {
  default_route_table_id = aws_vpc.x.default_route_table_id
  route                  = [] # want `aws_route.default`
}

resource "aws_network_acl" "x" {
  ingress { # want `(?s)egress += false\n +rule_number += 100`
    rule_no = 100
  }
}

resource "aws_default_network_acl" "x" {} # want `sets egress as a whole, even when it is not written`

resource "aws_iam_role" "x" {
  name                = "etl"
  managed_policy_arns = ["arn:a"] # want `aws_iam_role_policy_attachment.x`
  inline_policy {}                # want `aws_iam_role_policy.x`
}

resource "aws_iam_policy_attachment" "x" { # want `sets users` `sets groups`
  policy_arn = "arn:c"
  roles      = ["one"] # want `roles = \["one", "two"\]`
}

resource "aws_ec2_managed_prefix_list" "x" {
  entry {} # want `aws_ec2_managed_prefix_list_entry.x`
}

resource "aws_subnet" "x" { # want `ignore_changes = \[cidr_block, tags\["team"\]\]`
  lifecycle {
    ignore_changes = [cidr_block]
  }
}

resource "aws_instance" "x" {
  vpc_security_group_ids = ["sg-01"] # want `aws_network_interface_sg_attachment.instance`
  ebs_block_device {}                # want `replaces the instance`
}

resource "aws_route53_zone" "x" {
  vpc {} # want `ignore_changes = \[vpc\]`
}

resource "aws_network_interface" "x" {
  security_groups = ["sg-01"] # want `aws_network_interface_sg_attachment.x`
}

resource "aws_vpc_endpoint" "x" {
  route_table_ids = ["rtb-01"]    # want `route_table_association.x`
  subnet_ids      = ["subnet-01"] # want `subnet_association.x`
}

resource "aws_s3_bucket" "x" {
  versioning { enabled = false } # want `switches versioning`
}

resource "aws_autoscaling_group" "x" {
  load_balancers    = ["a"]
  target_group_arns = ["arn:a"] # want `aws_autoscaling_attachment.x`
}

resource "aws_elb" "x" {
  instances = [aws_instance.x.id] # want `aws_elb_attachment.x`
}
