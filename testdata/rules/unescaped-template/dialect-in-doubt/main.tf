variable "ami" {}

resource "aws_instance" "gate" {
  ami       = "${var.ami}"
  user_data = "curl -w '%{http_code}'" # want "no automatic fix, because the module is written like one for Terraform 0.11"
}
