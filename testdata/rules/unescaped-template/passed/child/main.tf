variable "text" {}

data "template_file" "boot" {
  template = var.text
  vars     = { port = 80 }
}
