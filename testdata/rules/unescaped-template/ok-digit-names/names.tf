variable "3-tier" {}
resource "aws_security_group" "443-inbound" {}
resource "aws_security_group" "443" {}
resource "aws_security_group" "2fa" {}
data "aws_subnet" "1-a" {}

module "1st-zone" {
  source = "example/zone/aws"
}
