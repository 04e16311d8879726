data "aws_subnets" "one" {}
data "aws_subnet_ids" "each" { count = 2 }
data "aws_eks_clusters" "all" {}

resource "aws_lb" "splat" {
  subnets = ["${data.aws_subnet_ids.each.*.id}"] # want `subnets = flatten\(data.aws_subnet_ids.each.\*.ids\)`
}

resource "aws_lb" "split" {
  subnets = split(",", data.aws_subnets.one.id) # want "never one of its ids"
}

resource "aws_instance" "element" {
  count     = 2
  subnet_id = element(data.aws_subnets.one.id, count.index) # want `use the results\n  sort\(data.aws_subnets.one.ids\)$`
}

resource "aws_eks_node_group" "name" {
  cluster_name = data.aws_eks_clusters.all.id # want "never one of its names"
}

resource "aws_ssm_parameter" "named_after_the_region" {
  name = data.aws_eks_clusters.all.id
}
