module "inline" { # want `module.inline.aws_route_table.t sets route as a whole while aws_route.added adds`
  source = "./table"
  routes = ["0.0.0.0/0"]
}

module "bare" {
  source = "./table"
}

resource "aws_route" "added" { route_table_id = module.inline.id }
resource "aws_route" "fine" { route_table_id = module.bare.id }

resource "aws_route_table" "own" {
  route {} # want `while module.adds.aws_route.r adds`
}

module "adds" {
  source = "./route"
  table  = aws_route_table.own.id
}
