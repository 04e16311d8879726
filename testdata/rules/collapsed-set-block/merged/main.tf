variable "subnet" {}
variable "ips" { type = list(string) }

resource "aws_subnet" "a" {}
resource "aws_subnet" "b" {}

locals {
  first = aws_subnet.a.id
}

resource "aws_route53_resolver_endpoint" "through_local" {
  ip_address { subnet_id = aws_subnet.a.id }
  ip_address { subnet_id = aws_subnet.b.id }
  ip_address { subnet_id = local.first } # want `^error: .*the provider merges them`
}

resource "aws_route53_resolver_endpoint" "own_ips" {
  ip_address {
    subnet_id = var.subnet
    ip        = "10.0.0.5"
  }
  ip_address {
    subnet_id = var.subnet # want `(?s)^warning: .*below 4.40.*version = ">= 4.40"`
    ip        = "10.0.0.6"
  }
}

resource "aws_route53_resolver_endpoint" "one_subnet" {
  dynamic "ip_address" {
    for_each = var.ips
    content {
      subnet_id = var.subnet # want `^warning: `
      ip        = ip_address.value
    }
  }
}

resource "aws_route53_resolver_endpoint" "replicas" {
  dynamic "ip_address" {
    for_each = [1, 2, 3]
    content {
      subnet_id = aws_subnet.a.id # want `(?s)^error: .*cidrhost\(aws_subnet.a.cidr_block, 10 \+ ip_address.key\)`
    }
  }
}

resource "aws_route53_resolver_endpoint" "repeated_element" {
  dynamic "ip_address" {
    for_each = [aws_subnet.a.id, aws_subnet.b.id, aws_subnet.a.id]
    content {
      subnet_id = ip_address.value # want `^error: `
    }
  }
}
