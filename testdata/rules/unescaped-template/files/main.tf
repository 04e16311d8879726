variable "blue" {}
variable "region" {}

locals {
  scripts = "${path.module}/scripts"
  common  = { port = 80 }
}

resource "terraform_data" "boot" {
  input = templatefile("${local.scripts}/boot.sh", merge(local.common, { hosts = [] }))
  name  = "boot.sh"
}

resource "terraform_data" "same_again" {
  input = templatefile(var.blue ? "scripts/blue.txt" : "scripts/green.txt", {})
}

data "template_file" "crlf" {
  template = file("${path.module}/scripts/crlf.txt")
}
