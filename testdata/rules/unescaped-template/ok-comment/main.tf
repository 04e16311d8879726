output "values" {
  value = templatefile("${path.module}/values.yaml", {})
}
