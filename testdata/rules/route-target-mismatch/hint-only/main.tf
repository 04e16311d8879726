resource "aws_nat_gateway" "n" {}
resource "aws_internet_gateway" "i" {}
resource "aws_instance" "box" {}

variable "private" {}
variable "other" {}

locals {
  routes = [{ cidr_block = "0.0.0.0/0", gateway_id = aws_nat_gateway.n.id }]
}

resource "aws_route" "mixed" {
  gateway_id = var.private ? aws_nat_gateway.n.id : aws_internet_gateway.i.id # want `gateway_id += var.private \? null : aws_internet_gateway.i.id\n +nat_gateway_id = var.private \? aws_nat_gateway.n.id : null`
}

resource "aws_route" "or_input" {
  gateway_id = coalesce(var.other, aws_nat_gateway.n.id) # want `nat_gateway_id = substr\(.*, 0, 4\) == "nat-" \? coalesce`
}

resource "aws_route" "taken" {
  gateway_id     = aws_nat_gateway.n.id # want `NAT`
  nat_gateway_id = var.other
}

resource "aws_route" "instance" {
  gateway_id = aws_instance.box.id # want `network_interface_id = aws_instance.box.primary_network_interface_id`
}

resource "aws_route" "version_may_lack_it" {
  gateway_id = "vpce-01" # want `(?s)vpc_endpoint_id = "vpce-01".*>= 3.15`
}

resource "aws_route" "ignored_name" {
  nat_gateway_id = "igw-01" # want `internet gateway`
  lifecycle {
    ignore_changes = [nat_gateway_id]
  }
}

resource "aws_route_table" "would_drift" {
  route {
    gateway_id = "eni-01" # want `AWS refuses the route`
  }
}

resource "aws_route_table" "computed" {
  route = local.routes # want `nat_gateway_id = aws_nat_gateway.n.id`
}

resource "aws_route" "overridden" {
  gateway_id = "igw-01"
}
