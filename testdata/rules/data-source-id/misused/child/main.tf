variable "where" {}

data "aws_subnets" "own" {}

resource "aws_instance" "e" {
  subnet_id = var.where
}

output "subnet_id" {
  value = data.aws_subnets.own.id # want `output.subnet_id gives`
}
