module "web" {
  source = "terraform-aws-modules/security-group/aws"
}

resource "aws_instance" "by_id" {
  security_groups = [module.web.security_group_id] # want `has module.web.security_group_id in`
}

resource "aws_instance" "by_name" {
  security_groups = [module.web.security_group_name]
}
