variable "groups" {}

resource "aws_instance" "this" {
  security_groups = var.groups
}
