output "data" {
  value = "${element(data.aws_subnet.1-a.*.id, 0)}"
}
