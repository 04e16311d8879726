locals {
  stamp = formatdate("YYYY-MM", timestamp())
  run   = { team = "audit", id = uuid() }
}

provider "aws" {
  assume_role {
    session_name = uuid()
  }
  default_tags {
    tags = { Deployed = plantimestamp() } # want "plantimestamp.. reaches default_tags.tags of provider.aws"
  }
}

resource "aws_s3_bucket" "monthly" {
  bucket = "logs-${local.stamp}" # want "timestamp.. reaches bucket"
  tags   = { Month = local.stamp }
}

resource "aws_s3_bucket" "steady" {
  bucket = "${local.run.team}-${formatdate("YYYY-MM", plantimestamp())}-${uuidv5("dns", "a.test")}"
  tags   = { Day = substr(plantimestamp(), 0, 10), Late = timecmp(plantimestamp(), "2030-01-01T00:00:00Z") > 0 }
}

resource "aws_s3_bucket" "by_the_second" {
  bucket = formatdate("YYYYMMDDhhmmss", plantimestamp()) # want "reaches bucket"
}

data "template_file" "boot" {
  template = "run $${id}"
  vars     = { id = local.run.id }
}

resource "aws_instance" "rendered" {
  user_data = data.template_file.boot.rendered # want "uuid.. reaches user_data"
}

resource "aws_db_instance" "write_only" {
  password_wo = uuid()
  provisioner "local-exec" {
    command = "echo ${timestamp()}"
  }
}

output "started" {
  value = timestamp()
}
