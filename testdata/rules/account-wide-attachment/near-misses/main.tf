variable "arn" {}
resource "aws_iam_policy" "own" {}

resource "aws_iam_policy_attachment" "own" {
  for_each   = { a = aws_iam_policy.own.arn, b = "arn:aws:iam::111122223333:policy/own", c = var.arn }
  roles      = ["a"]
  policy_arn = each.value
}

resource "aws_iam_policy_attachment" "ignored" {
  roles      = ["a"]
  policy_arn = "arn:aws:iam::aws:policy/Billing"
  lifecycle {
    ignore_changes = [roles, users, groups]
  }
}

resource "aws_iam_policy_attachment" "in_conflict" {
  roles      = ["a"]
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}

resource "aws_iam_role_policy_attachment" "other" {
  role       = "b"
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}
