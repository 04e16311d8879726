data "aws_ami" "dated" {
  most_recent = true
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = ["ubuntu-jammy-22.04-amd64-server-20230516*"]
  }
}

resource "aws_instance" "dated" {
  ami = data.aws_ami.dated.id
}

data "aws_ami" "dotted" {
  most_recent = true
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = ["Windows_Server-2022-*-2023.05.10"]
  }
}

resource "aws_instance" "dotted" {
  ami = data.aws_ami.dotted.id
}

data "aws_ami" "month" {
  most_recent = true
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = ["ubuntu-jammy-22.04-amd64-server-202305*"]
  }
}

resource "aws_instance" "month" {
  ami = data.aws_ami.month.id # want `next image`
}

data "aws_ami" "series" {
  most_recent = true
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = ["amzn-ami-hvm-2018.03.0.*"]
  }
}

resource "aws_instance" "series" {
  ami = data.aws_ami.series.id # want `next image`
}

data "aws_ami" "either" {
  most_recent = true
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = ["debian-12-amd64-20230612-*", "debian-13-*"]
  }
}

resource "aws_instance" "either" {
  ami = data.aws_ami.either.id # want `next image`
}

data "aws_ssm_parameter" "version" {
  name = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64:42"
}

resource "aws_instance" "version" {
  ami = data.aws_ssm_parameter.version.value
}

data "aws_ami" "appliance" {
  most_recent = true
  owners      = ["aws-marketplace"]
  filter {
    name   = "name"
    values = ["PA-VM-AWS-10.2.3-*", "FortiGate-VM64-AWS build1396 (7.2.4) GA*"]
  }
}

resource "aws_instance" "appliance" {
  ami = data.aws_ami.appliance.id
}
