variable "amount" {
  type = "string"
}

data "template_file" "script" {
  template = "${file("${path.module}/boot.sh")}"

  vars {
    price = "$$${var.amount}"
  }
}
