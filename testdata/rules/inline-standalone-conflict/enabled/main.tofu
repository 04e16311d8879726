variable "inline" { type = bool }

resource "aws_iam_role" "off" {
  name = "off"
  inline_policy {}
}

resource "aws_iam_role_policy" "off" {
  role = aws_iam_role.off.name
  lifecycle {
    enabled = false
  }
}

resource "aws_iam_role" "either" {
  name = "either"
  inline_policy {}
  lifecycle {
    enabled = var.inline
  }
}

resource "aws_iam_role_policy" "either" {
  role = "either"
  lifecycle {
    enabled = !var.inline
  }
}

resource "aws_iam_role" "both" {
  name = "both"
  inline_policy {} # want `aws_iam_role_policy.both adds`
  lifecycle {
    enabled = var.inline
  }
}

resource "aws_iam_role_policy" "both" {
  count = var.inline ? 1 : 0
  role  = "both"
}
