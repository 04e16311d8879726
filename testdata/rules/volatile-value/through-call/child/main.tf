variable "name" {}

variable "born" {
  default = ""
}

variable "create" {
  default = true
}

resource "aws_s3_bucket" "this" {
  count  = var.create ? 1 : 0
  bucket = var.name
  tags   = { Born = var.born }
  lifecycle {
    ignore_changes = [tags]
  }
}
