terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 4.40" }
  }
}

variable "subnets" { type = list(string) }
variable "a" { default = "subnet-01" }
variable "b" { default = "subnet-01" }
variable "on" {}

resource "aws_subnet" "s" { count = 2 }

resource "aws_route53_resolver_endpoint" "different" {
  ip_address { subnet_id = aws_subnet.s[0].id }
  ip_address { subnet_id = aws_subnet.s[1].id }
  ip_address { subnet_id = var.subnets[0] }
  ip_address { subnet_id = var.subnets[1] }
  ip_address { subnet_id = var.a }
  ip_address { subnet_id = var.b }
}

resource "aws_route53_resolver_endpoint" "own_ip" {
  ip_address { subnet_id = var.a }
  ip_address {
    subnet_id = var.a
    ip        = "10.0.0.6"
  }
}

resource "aws_route53_resolver_endpoint" "ipv6" {
  ip_address { subnet_id = var.a }
  ip_address {
    subnet_id = var.a
    ipv6      = "2001:db8::6"
  }
}

resource "aws_route53_resolver_endpoint" "each_subnet" {
  dynamic "ip_address" {
    for_each = [aws_subnet.s[0].id, aws_subnet.s[1].id]
    content { subnet_id = ip_address.value }
  }
}

resource "aws_route53_resolver_endpoint" "either" {
  ip_address { subnet_id = var.b }
  dynamic "ip_address" {
    for_each = var.on ? [1] : []
    content { subnet_id = var.a }
  }
  dynamic "ip_address" {
    for_each = var.on ? [] : [1]
    content { subnet_id = var.a }
  }
}
