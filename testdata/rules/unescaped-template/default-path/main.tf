variable "script" {
  default = "default.sh"
}

resource "terraform_data" "boot" {
  input = templatefile("${path.module}/${var.script}", {})
}
