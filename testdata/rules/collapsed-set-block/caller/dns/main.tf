variable "a" {}
variable "b" {}

resource "aws_route53_resolver_endpoint" "dns" {
  ip_address { subnet_id = var.a }
  ip_address { subnet_id = var.b }
}
