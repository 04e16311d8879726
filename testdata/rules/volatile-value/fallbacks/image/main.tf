variable "release" { default = "1.0" }

resource "terraform_data" "this" {
  input = coalesce(var.release, timestamp())
}
