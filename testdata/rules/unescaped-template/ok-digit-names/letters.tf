output "letters" {
  value = "${aws_security_group.2fa.id}"
}
