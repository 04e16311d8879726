variable "name" {
  default     = "$${var.name}"
  description = "Defaults to $${var.name}."
}

locals {
  undeclared = "$${var.other} $${aws:username} $${each.key} $${count.index} $${path.x} $${name}"
  dollar     = "${"$"}${var.name}"
  replaced   = replace(var.name, "$${var.name}", "x")
  kubernetes = "$$(POD_NAME) $$HOME"
  generated  = <<-HCL
    resource "a" "b" {
      name = "$${var.name}"
    }
  HCL
}

resource "local_file" "generated" {
  filename = "${path.module}/out/names.tf"
  content  = "name = \"$${var.name}\""
}

resource "google_cloudbuild_trigger" "build" {
  script = "#!/bin/sh\necho $$HOME"
}

data "template_file" "inline" {
  template = "$${var.name} $${node} $$${HOME}"
  vars     = { var = {}, node = 1 }
}
