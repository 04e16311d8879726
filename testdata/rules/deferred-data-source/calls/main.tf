resource "aws_sqs_queue" "jobs" {}
data "aws_region" "here" {}

module "waits" {
  source     = "./worker"
  depends_on = [data.aws_region.here, aws_sqs_queue.jobs] # want `(?s)on aws_sqs_queue.jobs as a whole.*data.aws_vpc.shared.*replaces module.waits.aws_security_group.this\b.*wait_for = \[data`
}

module "deep" {
  source     = "./outer"
  depends_on = [module.waits] # want `replaces module.deep.module.inner.aws_security_group.this`
}

module "unordered" {
  source = "./worker"
}

module "only_data" {
  source     = "./worker"
  depends_on = [data.aws_region.here]
}

module "given" {
  source     = "./worker"
  vpc_id     = "vpc-0a1b"
  depends_on = [aws_sqs_queue.jobs]
}

module "off" {
  source     = "./worker"
  create     = false
  depends_on = [aws_sqs_queue.jobs]
}

module "remote" {
  source     = "example/worker/aws"
  depends_on = [aws_sqs_queue.jobs]
}

data "aws_vpc" "outside" {}

module "read_outside" {
  source     = "./worker"
  vpc_id     = data.aws_vpc.outside.id
  look_up    = false
  depends_on = [aws_sqs_queue.jobs]
}

variable "look_up" {}

module "undecided" {
  source     = "./worker"
  vpc_id     = data.aws_vpc.outside.id
  look_up    = var.look_up
  depends_on = [aws_sqs_queue.jobs]
}

module "fallback_unused" {
  source     = "./worker"
  vpc_id     = data.aws_vpc.outside.id
  depends_on = [aws_sqs_queue.jobs]
}

module "lookups" {
  source = "./lookups"
}

module "nothing_pending" {
  source     = "./worker"
  depends_on = [module.lookups]
}

module "after_remote" {
  source     = "./worker"
  depends_on = [module.remote] # want `depends on module.remote`
}
