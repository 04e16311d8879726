variable "routes" {}

resource "aws_route_table" "t" {
  dynamic "route" {
    for_each = var.routes
    content {
      cidr_block           = route.value.cidr
      gateway_id           = lookup(route.value, "gateway", null)
      instance_id          = lookup(route.value, "instance", null)
      network_interface_id = lookup(route.value, "eni", null)
    }
  }
}
