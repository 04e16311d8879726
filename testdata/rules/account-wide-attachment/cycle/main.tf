# Local values that refer to themselves, as they may while they are typed, spell nothing.
locals {
  arn  = format(local.arn, "x")
  arns = [local.arns, local.arns]
}

resource "aws_iam_policy_attachment" "formatted" {
  name       = "a"
  roles      = ["r"]
  policy_arn = local.arn
}

resource "aws_iam_policy_attachment" "listed" {
  name       = "b"
  roles      = ["r"]
  policy_arn = local.arns
}
