variable "create" {}
variable "extra" {}
variable "routes" {}
variable "existing" {}
variable "arns" { default = [] }

resource "aws_route_table" "together" {
  count = var.create ? 1 : 0
  route {} # want `while aws_route.together adds`
}

resource "aws_route" "together" {
  count          = var.extra && var.create ? 1 : 0
  route_table_id = one(aws_route_table.together[*].id)
}

resource "aws_route" "opposite" {
  count          = !var.create ? 1 : 0
  route_table_id = try(aws_route_table.together[0].id, var.existing)
}

resource "aws_route" "independent" {
  count          = var.extra ? 1 : 0
  route_table_id = try(aws_route_table.together[0].id, var.existing)
}

resource "aws_route" "never" {
  count          = 0
  route_table_id = aws_route_table.together[0].id
}

resource "aws_route_table" "flag" {
  dynamic "route" { # want `while aws_route.same_flag adds`
    for_each = var.extra ? [1] : []
    content {}
  }
}

resource "aws_route" "same_flag" {
  count          = var.extra ? 1 : 0
  route_table_id = aws_route_table.flag.id
}

resource "aws_route" "other_flag" {
  count          = var.extra ? 0 : 1
  route_table_id = aws_route_table.flag.id
}

resource "aws_route_table" "input" {
  dynamic "route" {
    for_each = var.routes
    content {}
  }
}

resource "aws_route" "input" { route_table_id = aws_route_table.input.id }

resource "aws_iam_role" "never_null" {
  managed_policy_arns = var.arns # want `setunion\(var.arns, \[aws_iam_policy.own.arn\]\)`
}

resource "aws_iam_policy" "own" {}

resource "aws_iam_role_policy_attachment" "own" {
  role       = aws_iam_role.never_null.name
  policy_arn = aws_iam_policy.own.arn
}

locals {
  when_given = var.create ? 0 : 1
}

resource "aws_route" "opposite_in_local" {
  count          = local.when_given
  route_table_id = try(aws_route_table.together[0].id, var.existing)
}

resource "aws_route" "opposite_by_arithmetic" {
  count          = 1 - var.create
  route_table_id = try(aws_route_table.together[0].id, var.existing)
}
