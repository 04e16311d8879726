resource "aws_sqs_queue" "jobs" {}

module "network" {
  source     = "./network"
  depends_on = [aws_sqs_queue.jobs] # want `defers data.aws_vpc.shared until apply, which replaces aws_security_group.app`
}

resource "aws_security_group" "app" {
  vpc_id = module.network.vpc_id
}

module "only_a_tag" {
  source     = "./network"
  depends_on = [aws_sqs_queue.jobs]
}

resource "aws_s3_bucket" "logs" {
  tags = { vpc = module.only_a_tag.vpc_id }
}
