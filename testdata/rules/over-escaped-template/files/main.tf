output "text" {
  value = templatefile("${path.module}/join.tpl", { seed = 1, port = 2, used = 3, OWN = 4 })
}
