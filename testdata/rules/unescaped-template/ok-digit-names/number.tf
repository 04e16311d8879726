output "number" {
  value = "${aws_security_group.443.id}"
}
