variable "optional" { default = null }
variable "arns" {}
variable "on" {}

locals {
  maybe = var.on ? ["arn:a"] : null
  rules = {
    a = { group = aws_security_group.egress.id, type = "ingress" }
    b = { group = aws_security_group.absent.id, type = "egress" }
  }
}

resource "aws_security_group" "egress" {
  egress {}
}

resource "aws_security_group" "absent" {}
resource "aws_security_group" "null" { ingress = null }

resource "aws_security_group" "ignored" {
  ingress {}
  lifecycle {
    ignore_changes = [ingress]
  }
}

resource "aws_security_group" "empty" {
  dynamic "ingress" {
    for_each = []
    content {}
  }
}

resource "aws_vpc_security_group_ingress_rule" "all" {
  for_each = {
    a = aws_security_group.egress.id, b = aws_security_group.absent.id, c = aws_security_group.null.id
    d = aws_security_group.ignored.id, e = aws_security_group.empty.id
  }
  security_group_id = each.value
}

resource "aws_security_group_rule" "paired" {
  for_each          = local.rules
  type              = each.value.type
  security_group_id = each.value.group
}

resource "aws_iam_role" "inline_only" {
  inline_policy {}
}

resource "aws_iam_role" "same" { managed_policy_arns = ["arn:a", "arn:b"] }
resource "aws_iam_role" "optional" { managed_policy_arns = var.optional }
resource "aws_iam_role" "maybe" { managed_policy_arns = local.maybe }

resource "aws_iam_role_policy_attachment" "b" {
  for_each   = toset([aws_iam_role.inline_only.name, aws_iam_role.same.name, aws_iam_role.optional.name, aws_iam_role.maybe.name])
  role       = each.value
  policy_arn = "arn:b"
}

resource "aws_iam_role_policy" "beside_managed" { role = aws_iam_role.same.id }

resource "aws_iam_role" "same_input" { managed_policy_arns = var.arns }

resource "aws_iam_role_policy_attachment" "same_input" {
  for_each   = toset(var.arns)
  role       = aws_iam_role.same_input.name
  policy_arn = each.value
}

resource "aws_route_table" "endpoint" {
  route {}
}

resource "aws_vpc_endpoint" "gateway" { route_table_ids = [aws_route_table.endpoint.id] }

resource "aws_s3_bucket" "agrees" {
  versioning { enabled = true }
}

resource "aws_s3_bucket_versioning" "agrees" {
  bucket = aws_s3_bucket.agrees.id
  versioning_configuration { status = "Enabled" }
}

resource "aws_subnet" "shared" {}
data "aws_subnet" "unmanaged" {}

resource "aws_ec2_tag" "other_account" {
  provider    = aws.guest
  resource_id = aws_subnet.shared.id
  key         = "Name"
}

resource "aws_ec2_tag" "unmanaged" {
  resource_id = data.aws_subnet.unmanaged.id
  key         = "Name"
}
