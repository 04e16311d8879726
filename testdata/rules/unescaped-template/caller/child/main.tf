variable "vars" {}

output "text" {
  value = templatefile("${path.module}/t.tpl", var.vars)
}
