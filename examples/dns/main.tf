variable "host_addresses" {
  type    = map(string)
  default = { mail = "10.9.0.3", wiki = "10.9.0.4" }
}

resource "aws_route53_record" "host" {
  count   = length(var.host_addresses)
  zone_id = "Z0EXAMPLE"
  type    = "A"
  ttl     = 60
  name    = keys(var.host_addresses)[count.index]
  records = [values(var.host_addresses)[count.index]]
}
