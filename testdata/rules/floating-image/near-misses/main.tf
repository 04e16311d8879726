variable "name" {}
variable "ami" { default = "ami-0a1b" }
data "aws_caller_identity" "me" {}

data "aws_ami" "vendor" {
  most_recent = true
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = ["linux-*"]
  }
}

data "aws_ami" "own" {
  most_recent = true
  owners      = ["self"]
  filter {
    name   = "name"
    values = ["linux-*"]
  }
}

data "aws_ami" "account" {
  most_recent = true
  owners      = [data.aws_caller_identity.me.account_id]
  filter {
    name   = "name"
    values = ["linux-*"]
  }
}

data "aws_ami" "exact" {
  most_recent = true
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = ["linux-20240101"]
  }
}

data "aws_ami" "input" {
  most_recent = true
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = [var.name]
  }
}

data "aws_ami" "single" {
  most_recent = false
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = ["linux-*"]
  }
}

data "aws_ami" "anchored" {
  most_recent = true
  owners      = ["amazon"]
  name_regex  = "^linux-1$"
}

data "aws_ssm_parameter" "own" { name = "/images/latest" }

resource "aws_instance" "own" { ami = data.aws_ami.own.id }
resource "aws_instance" "account" { ami = data.aws_ami.account.id }
resource "aws_instance" "exact" { ami = data.aws_ami.exact.id }
resource "aws_instance" "input" { ami = data.aws_ami.input.id }
resource "aws_instance" "single" { ami = data.aws_ami.single.id }
resource "aws_instance" "anchored" { ami = data.aws_ami.anchored.id }
resource "aws_instance" "parameter" { ami = data.aws_ssm_parameter.own.value }
resource "aws_instance" "pinned" { ami = coalesce(var.ami, data.aws_ami.vendor.id) }
resource "aws_instance" "undeclared" { ami = data.aws_ami.undeclared.id }
resource "aws_launch_template" "x" { image_id = data.aws_ami.vendor.id }

resource "aws_instance" "ignored" {
  ami = data.aws_ami.vendor.id
  lifecycle {
    ignore_changes = all
  }
}

variable "exact_filters" {
  default = [{ name = "name", values = ["debian-12-amd64-20240102-1614"] }]
}

data "aws_ami" "exact_by_table" {
  most_recent = true
  owners      = ["136693071363"]

  dynamic "filter" {
    for_each = var.exact_filters
    content {
      name   = filter.value.name
      values = filter.value.values
    }
  }
}

resource "aws_instance" "exact_by_table" {
  ami = data.aws_ami.exact_by_table.id
}
