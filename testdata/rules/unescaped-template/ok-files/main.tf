variable "name" {}
variable "extra" {}

resource "terraform_data" "boot" {
  input = [
    file("${path.module}/shell.sh"),
    templatefile("${path.module}/${var.name}.sh", {}),
    templatefile("${path.module}/absent.sh", {}),
    templatefile("${path.module}/names.txt", merge({ a = 1 }, var.extra)),
    templatefile("${path.module}/names.txt", { (var.name) = 1 }),
    templatefile("${path.module}/names.txt", { for k in ["a", "b"] : k => 1 }),
  ]
}

data "template_file" "path_only" {
  template = "${path.module}/shell.sh"
}
