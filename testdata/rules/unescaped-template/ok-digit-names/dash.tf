output "dash" {
  value = "${aws_security_group.443-inbound.id}"
}
