output "var" {
  value = "${var.3-tier}"
}
