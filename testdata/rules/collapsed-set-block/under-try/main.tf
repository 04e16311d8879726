resource "aws_subnet" "dns" { count = 2 }

resource "aws_route53_resolver_endpoint" "twice" {
  ip_address {
    subnet_id = try(aws_subnet.dns[0].id, null)
  }
  ip_address {
    subnet_id = try(aws_subnet.dns[0].id, null) # want `several ip_address blocks`
  }
  ip_address {
    subnet_id = aws_subnet.dns[0].id # want `several ip_address blocks`
  }
  ip_address {
    subnet_id = try(aws_subnet.dns[1].id, null)
  }
}
