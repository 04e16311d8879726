variable "routes" {}

resource "aws_route" "standalone" {
  network_interface_id = "eni-01"
}

resource "aws_route_table" "ignored" {
  route {
    network_interface_id = "eni-01"
  }
  lifecycle {
    ignore_changes = [route]
  }
}

resource "aws_route_table" "unset" {
  route {
    gateway_id           = "igw-01"
    network_interface_id = null
    instance_id          = ""
  }
}

resource "aws_route_table" "none" {
  count = 0
  route {
    network_interface_id = "eni-01"
  }
}

resource "aws_route_table" "empty" {
  dynamic "route" {
    for_each = []
    content {
      network_interface_id = "eni-01"
    }
  }
}

resource "aws_route_table" "input" {
  route = var.routes
}

resource "azurerm_route_table" "other" {
  route {
    network_interface_id = "eni-01"
  }
}
