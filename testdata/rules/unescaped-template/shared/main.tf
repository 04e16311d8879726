variable "name" {}

locals {
  held = "${path.module}/held.sh"
}

resource "terraform_data" "readers" {
  input = [
    templatefile("${path.module}/vars.sh", {}),
    templatefile("${path.module}/plain.sh", {}),
    file("plain.sh"),
    templatefile(local.held, {}),
    filemd5(local.held),
    templatefile("${path.module}/sent.sh", {}),
    templatefile("${path.module}/many/one.sh", {}),
    file("${path.module}/many/${var.name}.sh"),
    templatefile("${path.module}/zipped/two.sh", {}),
    try(templatefile("${path.module}/tried.sh", {}), ""),
  ]

  provisioner "file" {
    source = "sent.sh"
  }
}

resource "terraform_data" "other" {
  input = templatefile("${path.module}/vars.sh", { A = 1 })
}

data "archive_file" "zipped" {
  source_dir = "${path.module}/zipped"
}
