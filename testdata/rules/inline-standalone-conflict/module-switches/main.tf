variable "create" {}
variable "existing" {}

resource "aws_route_table" "t" {
  count = var.create ? 1 : 0
  route {} # want `while module.together.aws_route.r adds`
}

module "together" {
  source = "./route"
  count  = var.create ? 1 : 0
  table  = aws_route_table.t[0].id
}

module "opposite" {
  source = "./route"
  count  = var.create ? 0 : 1
  table  = try(aws_route_table.t[0].id, var.existing)
}

module "never" {
  source = "./route"
  count  = 0
  table  = aws_route_table.t[0].id
}
