variable "ami" {}

data "aws_ami" "vendor" {
  most_recent = true
  owners      = ["amazon"]
  name_regex  = "^linux-"
}

resource "aws_instance" "this" { ami = var.ami != "" ? var.ami : data.aws_ami.vendor.id }

resource "aws_instance" "each" {
  for_each = { a = { ami = "ami-0a1b" }, b = { ami = "ami-2c3d" } }
  ami      = lookup(each.value, "ami", data.aws_ami.vendor.id)
}
