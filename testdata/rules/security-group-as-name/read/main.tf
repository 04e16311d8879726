resource "aws_instance" "read" {
  security_groups = ["sg-0a1b"] # want `has an id`
}

resource "aws_instance" "whole" {
  security_groups = ["sg-0a1b"] # want `has an id`
}

resource "aws_instance" "own" {
  security_groups = ["sg-0a1b"] # want `has an id`

  provisioner "local-exec" {
    command = join(" ", self.security_groups)
  }
}

resource "aws_instance" "unread" {
  security_groups = ["sg-0a1b"] # want `has an id`
}

locals {
  read   = aws_instance.read
  unread = aws_instance.unread
}

output "groups" { value = local.read.security_groups }
output "whole" { value = aws_instance.whole }

output "id" {
  value      = local.unread.id
  depends_on = [aws_instance.unread]
}
