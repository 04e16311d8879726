variable "prefix" {}
variable "queues" { default = ["a", "b"] }

resource "aws_iam_role" "job" { name = "${var.prefix}-job" }
resource "aws_iam_role" "counted" { count = 1 }
resource "aws_s3_bucket" "logs" {}
resource "aws_sqs_queue" "a" {}
resource "aws_sqs_queue" "b" {}

resource "aws_iam_role_policy" "read" {
  role   = aws_iam_role.job.id
  name   = "data"
  policy = jsonencode({ Action = "s3:GetObject", Resource = aws_s3_bucket.logs.arn })
}

resource "aws_iam_role_policy" "write" {
  role   = "${var.prefix}-job"
  name   = "data" # want `(?s)write and aws_iam_role_policy.read write different content to one inline policy.*name = "data-write"`
  policy = jsonencode({ Action = "s3:PutObject", Resource = aws_s3_bucket.logs.arn })
}

resource "aws_iam_role_policy" "by_id" {
  role   = aws_iam_role.counted[0].id
  name   = var.prefix
  policy = "1"
}

resource "aws_iam_role_policy" "by_name" {
  role   = aws_iam_role.counted[0].name
  name   = var.prefix # want `name = "\$\{var.prefix\}-by_name"`
  policy = "2"
}

resource "aws_s3_bucket_notification" "each" {
  for_each = toset(var.queues)
  bucket   = "uploads" # want `(?s)the instances of.*dynamic "queue"`
  queue {
    queue_arn = each.value
  }
}

module "a" {
  source = "./listener"
  bucket = aws_s3_bucket.logs.id
  queue  = aws_sqs_queue.a.arn
}

module "b" { # want `(?s)module.b.aws_s3_bucket_notification.this and module.a.aws_s3_bucket_notification.this.*move the resource out of the module`
  source = "./listener"
  bucket = aws_s3_bucket.logs.bucket
  queue  = aws_sqs_queue.b.arn
}

data "aws_iam_policy_document" "send" {
  statement {
    actions = ["sqs:SendMessage"]
  }
}

data "aws_iam_policy_document" "receive" {
  statement {
    actions = ["sqs:ReceiveMessage"]
  }
}

resource "aws_sqs_queue_policy" "send" {
  queue_url = aws_sqs_queue.a.id
  policy    = data.aws_iam_policy_document.send.json
}

resource "aws_sqs_queue_policy" "receive" {
  queue_url = aws_sqs_queue.a.url # want `(?s)source_policy_documents.*from = aws_sqs_queue_policy.receive`
  policy    = data.aws_iam_policy_document.receive.json
}

resource "google_project_iam_binding" "ann" {
  project = var.prefix
  role    = "roles/viewer"
  members = ["user:ann@example.test"]
}

resource "google_project_iam_binding" "bo" {
  project = var.prefix
  role    = "roles/viewer" # want `members = setunion\(`
  members = ["user:bo@example.test"]
}

resource "aws_lambda_function" "handler" { for_each = toset(var.queues) }

resource "aws_s3_bucket_notification" "chained" {
  for_each = aws_lambda_function.handler
  bucket   = "exports" # want `the instances of`
  lambda_function {
    lambda_function_arn = each.value.arn
  }
}

resource "aws_s3_bucket_notification" "beside_call" {
  bucket = "reports"
  queue {
    queue_arn = aws_sqs_queue.a.arn
  }
}

module "reports" { # want `keep one of the two`
  source = "./listener"
  bucket = "reports"
  queue  = aws_sqs_queue.b.arn
}

variable "buckets" { type = map(string) }
resource "aws_s3_bucket" "many" { for_each = var.buckets }

resource "aws_s3_bucket_policy" "tls" {
  for_each = aws_s3_bucket.many
  bucket   = each.value.id
  policy   = jsonencode({ Sid = "tls", Resource = each.value.arn })
}

resource "aws_s3_bucket_policy" "readers" {
  for_each = aws_s3_bucket.many
  bucket   = each.value.id # want `readers and aws_s3_bucket_policy.tls write different content`
  policy   = jsonencode({ Sid = "readers", Resource = each.value.arn })
}

resource "aws_s3_bucket_logging" "here" {
  for_each      = var.buckets
  bucket        = aws_s3_bucket.many[each.key].id
  target_prefix = "here"
}

resource "aws_s3_bucket_logging" "there" {
  for_each      = var.buckets
  bucket        = aws_s3_bucket.many[each.key].id # want `there and aws_s3_bucket_logging.here`
  target_prefix = "there"
}

variable "logged" { type = bool }
resource "aws_s3_bucket" "switched" { count = var.logged ? 1 : 0 }

resource "aws_s3_bucket_logging" "by_zero" {
  count         = var.logged ? 1 : 0
  bucket        = aws_s3_bucket.switched[0].id
  target_prefix = "zero"
}

resource "aws_s3_bucket_logging" "by_index" {
  count         = var.logged ? 1 : 0
  bucket        = aws_s3_bucket.switched[count.index].id # want `by_index and aws_s3_bucket_logging.by_zero`
  target_prefix = "index"
}
