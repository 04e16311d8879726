resource "aws_security_group" "app" {}
resource "aws_vpc" "main" {}
variable "more" { type = list(string) }

resource "aws_instance" "ids" {
  security_groups = [aws_security_group.app.id, "sg-0a1b", aws_vpc.main.default_security_group_id] # want `has aws_security_group.app.id in security_groups`
}

resource "aws_instance" "open" {
  security_groups = concat([aws_security_group.app.id], var.more) # want `rename the argument`
}

resource "aws_instance" "mixed" {
  security_groups = [aws_security_group.app.id, "default"] # want `each by its id`
}

resource "aws_spot_instance_request" "both" {
  security_groups        = [try(aws_security_group.app.id, null)] # want `vpc_security_group_ids = flatten\(\[var.more, `
  vpc_security_group_ids = var.more
}

module "host" {
  source = "./host"
  groups = [aws_security_group.app.id] # want `module.host.aws_instance.this has aws_security_group.app.id`
}
