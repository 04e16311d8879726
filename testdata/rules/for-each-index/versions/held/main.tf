terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 5.0" }
  }
}

data "aws_route_tables" "all" {}

resource "aws_route" "list_from_provider_4" {
  for_each       = { for i, id in data.aws_route_tables.all.ids : i => id } # want "keyed by position"
  route_table_id = each.value
}
