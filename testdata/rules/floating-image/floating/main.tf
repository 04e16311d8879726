variable "release" {}
variable "ami" { default = null }

data "aws_ami" "plain" {
  most_recent = true
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = ["linux-*"]
  }
}

data "aws_ami" "built" {
  most_recent = true
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = ["linux-${var.release}-*"]
  }
}

data "aws_ami" "pattern" {
  most_recent = true
  owners      = ["amazon"]
  name_regex  = "^linux-"
}

data "aws_ssm_parameter" "latest" { name = "/aws/service/ami-amazon-linux-latest/al2023" }

resource "aws_instance" "plain" { ami = data.aws_ami.plain.id } # want `(?s)from data.aws_ami.plain.*ignore_changes = \[ami\]`
resource "aws_instance" "built" { ami = data.aws_ami.built.id } # want `built`
resource "aws_instance" "pattern" { ami = data.aws_ami.pattern.id } # want `pattern`
resource "aws_instance" "parameter" { ami = nonsensitive(data.aws_ssm_parameter.latest.value) } # want `latest`
resource "aws_instance" "fallback" { ami = coalesce(var.ami, data.aws_ami.plain.image_id) } # want `plain`

data "aws_ssm_parameter" "document" { name = "/aws/service/ecs/optimized-ami/amazon-linux-2023/recommended" }

resource "aws_instance" "document" { ami = jsondecode(data.aws_ssm_parameter.document.value)["image_id"] } # want `document`

resource "aws_instance" "guarded" {
  ami = data.aws_ami.plain.id # want `lifecycle \{\n +prevent_destroy = true\n +ignore_changes  = \[tags, ami\]\n +\}`
  lifecycle {
    prevent_destroy = true
    ignore_changes  = [tags]
  }
}

variable "image_filters" {
  default = { name = ["debian-12-amd64-*"] }
}

data "aws_ami" "by_table" {
  most_recent = true
  owners      = ["136693071363"]

  dynamic "filter" {
    for_each = var.image_filters
    content {
      name   = filter.key
      values = filter.value
    }
  }
}

resource "aws_instance" "by_table" {
  ami = data.aws_ami.by_table.id # want `takes its ami from data.aws_ami.by_table`
}
