resource "aws_nat_gateway" "n" { count = 2 }
resource "aws_internet_gateway" "i" {}
resource "aws_ec2_transit_gateway_vpc_attachment" "a" {}

variable "on" {}

resource "aws_route_table" "blocks" {
  count = 2
  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = element(aws_nat_gateway.n[*].id, count.index) # want `a NAT gateway, in gateway_id, so AWS returns it as nat_gateway_id`
  }
  route {
    cidr_block     = "10.1.0.0/16"
    nat_gateway_id = aws_internet_gateway.i.id # want `an internet gateway, in nat_gateway_id`
  }
  dynamic "route" {
    for_each = { "10.2.0.0/16" = "pcx-01", "10.3.0.0/16" = "pcx-02" }
    content {
      cidr_block = route.key
      gateway_id = route.value # want `has a peering connection`
    }
  }
}

resource "aws_route_table" "object" {
  route = [{
    cidr_block       = "0.0.0.0/0"
    "gateway_id"     = aws_nat_gateway.n[0].id # want `NAT`
    "nat_gateway_id" = ""
  }]
}

resource "aws_route" "attachment" {
  destination_cidr_block = "10.0.0.0/8"
  gateway_id             = var.on ? aws_ec2_transit_gateway_vpc_attachment.a.transit_gateway_id : null # want `a transit gateway`
}
