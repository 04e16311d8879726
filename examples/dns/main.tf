variable "host_addresses" {
  type = map(string)
}

resource "aws_route53_record" "host" {
  count   = length(var.host_addresses)
  zone_id = "Z0EXAMPLE"
  type    = "A"
  ttl     = 60
  name    = keys(var.host_addresses)[count.index]
  records = [values(var.host_addresses)[count.index]]
}
