data "aws_vpc" "shared" {
  default = true
}

output "vpc_id" {
  value = data.aws_vpc.shared.id
}
