output "text" {
  value = templatefile("${path.module}/open.tpl", { a = true })
}
