provider "aws" {
  version = "~> 2.70"
}

variable "teams" {
  type = "map"
}

locals {
  names = ["admin", "${keys(var.teams)}"]
}

resource "aws_iam_group" "spliced" {
  count = "${length(local.names)}"
  name  = "${element(local.names, count.index)}" # want "a key that sorts earlier"
}

resource "aws_eip" "numbered" {
  count = "${length(var.teams)}"
}

resource "aws_iam_user" "counted_like_another" {
  count = "${aws_eip.numbered.count}"
  name  = "${element(keys(var.teams), count.index)}" # want "a key that sorts earlier"
}

data "aws_route_tables" "all" {}

resource "aws_route" "set_before_provider_4" {
  count          = "${length(data.aws_route_tables.all.ids)}"
  route_table_id = "${element(data.aws_route_tables.all.ids, count.index)}" # want "a value that sorts earlier"
}
