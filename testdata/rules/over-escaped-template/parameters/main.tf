output "script" {
  value = templatefile("${path.module}/run.sh", {})
}
