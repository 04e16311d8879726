variable "on" {}
variable "one" {}
variable "other" {}
resource "aws_sqs_queue" "a" {}
resource "aws_iam_role" "many" { count = 2 }

data "aws_iam_policy_document" "a" {
  statement {
    resources = [aws_sqs_queue.a.arn]
  }
}

data "aws_iam_policy_document" "b" {
  statement {
    resources = [aws_sqs_queue.a.arn]
  }
}

resource "aws_s3_bucket_policy" "layout_1" {
  bucket = "layout"
  policy = jsonencode({ a = 1, b = 2 })
}

resource "aws_s3_bucket_policy" "layout_2" {
  bucket = "layout"
  policy = "{\"b\": 2, \"a\": 1}"
}

resource "aws_s3_bucket_policy" "copied_1" {
  bucket = "copied"
  policy = jsonencode({ a = aws_sqs_queue.a.arn })
}

resource "aws_s3_bucket_policy" "copied_2" {
  bucket = "copied"
  policy = jsonencode({ a : aws_sqs_queue.a.arn })
}

resource "aws_s3_bucket_policy" "documents_1" {
  bucket = "documents"
  policy = data.aws_iam_policy_document.a.json
}

resource "aws_s3_bucket_policy" "documents_2" {
  bucket = "documents"
  policy = data.aws_iam_policy_document.b.json
}

resource "aws_s3_bucket_policy" "inputs_1" {
  bucket = "inputs"
  policy = var.one
}

resource "aws_s3_bucket_policy" "inputs_2" {
  bucket = "inputs"
  policy = var.other
}

resource "aws_s3_bucket_policy" "either_1" {
  bucket = "either"
  count = var.on ? 1 : 0
  policy = "1"
}

resource "aws_s3_bucket_policy" "either_2" {
  bucket = "either"
  count = var.on ? 0 : 1
  policy = "2"
}

resource "aws_s3_bucket_policy" "accounts_1" {
  bucket = "accounts"
  policy = "1"
}

resource "aws_s3_bucket_policy" "accounts_2" {
  bucket = "accounts"
  provider = aws.other
  policy = "2"
}

resource "aws_s3_bucket_policy" "regions_1" {
  bucket = "regions"
  policy = "1"
}

resource "aws_s3_bucket_policy" "regions_2" {
  bucket = "regions"
  region = "eu-west-1"
  policy = "2"
}

resource "aws_s3_bucket_policy" "ignored_1" {
  bucket = "ignored"
  policy = "1"
}

resource "aws_s3_bucket_policy" "ignored_2" {
  bucket = "ignored"
  policy = "2"
  lifecycle {
    ignore_changes = [policy]
  }
}

resource "aws_iam_role_policy" "unnamed_1" {
  role = "unnamed"
  policy = "1"
}

resource "aws_iam_role_policy" "unnamed_2" {
  role = "unnamed"
  policy = "2"
}

resource "aws_iam_role_policy" "instances_1" {
  name = "instances"
  role = aws_iam_role.many[0].id
  policy = "1"
}

resource "aws_iam_role_policy" "instances_2" {
  name = "instances"
  role = aws_iam_role.many[1].name
  policy = "2"
}

resource "google_project_iam_binding" "targets_1" {
  role = "targets"
  project = "a"
  members = ["1"]
}

resource "google_project_iam_binding" "targets_2" {
  role = "targets"
  project = "b"
  members = ["2"]
}

resource "google_project_iam_binding" "conditions_1" {
  role = "conditions"
  members = ["1"]
}

resource "google_project_iam_binding" "conditions_2" {
  role = "conditions"
  members = ["2"]
  condition {
    title = "night"
  }
}

resource "aws_s3_bucket_policy" "each" {
  for_each = toset(["a", "b"])
  bucket   = each.key
  policy   = each.value
}

resource "aws_s3_bucket_policy" "unknown" {
  for_each = var.one
  bucket   = "unknown"
  policy   = each.value
}

module "equal_1" {
  source = "./listener"
  bucket = "equal"
  queue  = aws_sqs_queue.a.arn
}

module "equal_2" {
  source = "./listener"
  bucket = "equal"
  queue  = aws_sqs_queue.a.arn
}

resource "aws_s3_bucket" "generated_a" { bucket = "" }
resource "aws_s3_bucket" "generated_b" { bucket = "" }

resource "aws_s3_bucket_policy" "generated_a" {
  bucket = aws_s3_bucket.generated_a.id
  policy = "1"
}

resource "aws_s3_bucket_policy" "generated_b" {
  bucket = aws_s3_bucket.generated_b.id
  policy = "2"
}

variable "public" { type = map(string) }
variable "private" { type = map(string) }

resource "aws_ecr_repository_policy" "public" {
  for_each   = var.public
  repository = each.key
  policy     = "public"
}

resource "aws_ecr_repository_policy" "private" {
  for_each   = var.private
  repository = each.key
  policy     = "private"
}

resource "aws_ecr_lifecycle_policy" "once" {
  for_each   = var.public
  repository = each.key
  policy     = each.value
}

resource "aws_ecr_lifecycle_policy" "again" {
  for_each   = var.public
  repository = each.key
  policy     = each.value
}

resource "aws_s3_bucket_policy" "reordered_1" {
  bucket = "reordered"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Action = "sqs:*", Resource = [aws_sqs_queue.a.arn, "b"] }] })
}

resource "aws_s3_bucket_policy" "reordered_2" {
  bucket = "reordered"
  policy = jsonencode({
    # The same, written by someone else.
    Statement = [{ "Resource" = ["b", "${aws_sqs_queue.a.arn}"], Action = ["sqs:*"] }]
    Version   = "2012-10-17"
  })
}

resource "aws_s3_bucket_policy" "bracketed_1" {
  bucket = "bracketed"
  policy = jsonencode({ Statement = [{ Action = "s3:*", Resource = ["a", "b"] }] })
}

resource "aws_s3_bucket_policy" "bracketed_2" {
  bucket = "bracketed"
  policy = jsonencode({ Statement = [{ Action = ["s3:*"], Resource = ["b", "a"] }] })
}

resource "aws_s3_bucket_notification" "shuffled_1" {
  bucket = "shuffled"
  queue { queue_arn = "q" }
  topic { topic_arn = "t" }
}

resource "aws_s3_bucket_notification" "shuffled_2" {
  bucket = "shuffled"
  topic { topic_arn = "t" }
  queue { queue_arn = "q" }
}
