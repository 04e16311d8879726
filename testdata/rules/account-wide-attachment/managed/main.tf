variable "users" { type = list(string) }
data "aws_partition" "current" {}
data "aws_iam_policy" "audit" { arn = "arn:aws:iam::aws:policy/SecurityAudit" }

resource "aws_iam_policy_attachment" "written" {
  roles      = ["a", "b"]
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess" # want `(?s)"aws_iam_role_policy_attachment" "written_2".*role += "b".*from = aws_iam_policy_attachment.written.*destroy = false`
}

resource "aws_iam_policy_attachment" "built" {
  users      = var.users
  policy_arn = "arn:${data.aws_partition.current.partition}:iam::aws:policy/ViewOnlyAccess" # want `(?s)for item in var.users.*user += each.value`
}

resource "aws_iam_policy_attachment" "each" {
  for_each   = toset(["arn:aws:iam::aws:policy/Billing"])
  groups     = ["finance"]
  policy_arn = each.value # want `aws_iam_group_policy_attachment`
}

resource "aws_iam_policy_attachment" "looked_up" {
  roles      = ["auditor"]
  policy_arn = data.aws_iam_policy.audit.arn # want `owns every attachment`
}

resource "aws_iam_policy_attachment" "formatted" {
  roles      = ["deployer"]
  policy_arn = format("arn:%s:iam::aws:policy/PowerUserAccess", data.aws_partition.current.partition) # want `owns every attachment`
}
