data "aws_route_tables" "all" {}

resource "aws_route" "may_be_a_set" {
  for_each       = { for i, id in data.aws_route_tables.all.ids : i => id }
  route_table_id = each.value
}
