data "aws_subnets" "private" {}
data "aws_subnet_ids" "old" {}
data "aws_security_groups" "base" {}
data "aws_iam_roles" "admin" {}
data "aws_vpcs" "all" {}

locals {
  subnet = data.aws_subnets.private.id
}

resource "aws_instance" "a" {
  subnet_id              = data.aws_subnet_ids.old.id           # want `(?s)the VPC's id.*subnet_id = sort\(data.aws_subnet_ids.old.ids\)\[0\]`
  vpc_security_group_ids = [data.aws_security_groups.base.id] # want `vpc_security_group_ids = data.aws_security_groups.base.ids`
}

resource "aws_lb" "b" {
  security_groups = [data.aws_security_groups.base.id, "sg-01"] # want `flatten\(\[data.aws_security_groups.base.ids, "sg-01"\]\)`
  subnet_mapping {
    subnet_id = local.subnet # want `in place of data.aws_subnets.private.id`
  }
}

resource "aws_eks_access_entry" "c" {
  principal_arn = data.aws_iam_roles.admin.id # want `sort\(data.aws_iam_roles.admin.arns\)`
}

data "aws_subnet" "d" {
  filter {
    name   = "vpc-id"
    values = [data.aws_vpcs.all.id] # want `values = data.aws_vpcs.all.ids`
  }
}

module "remote" {
  source  = "example/cluster/aws"
  subnets = [data.aws_subnets.private.id] # want `module.remote gives`
}

module "local" {
  source = "./child"
  where  = data.aws_subnets.private.id # want `module.local.aws_instance.e gives`
}

resource "aws_instance" "reported_at_the_output" {
  subnet_id = module.local.subnet_id
}
