resource "aws_security_group" "app" {}
variable "groups" {}

resource "aws_instance" "names" { security_groups = [aws_security_group.app.name, "default", "sg-web"] }
resource "aws_instance" "input" { security_groups = var.groups }
resource "aws_instance" "right" { vpc_security_group_ids = [aws_security_group.app.id] }
resource "aws_network_interface" "other" { security_groups = [aws_security_group.app.id] }

resource "aws_instance" "ignored" {
  security_groups = [aws_security_group.app.id]
  lifecycle {
    ignore_changes = [security_groups]
  }
}

resource "aws_instance" "off" {
  count           = 0
  security_groups = [aws_security_group.app.id]
}
