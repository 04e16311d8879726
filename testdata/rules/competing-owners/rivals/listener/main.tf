variable "bucket" {}
variable "queue" {}

resource "aws_s3_bucket_notification" "this" {
  bucket = var.bucket
  queue {
    queue_arn = var.queue
    events    = [for e in ["Created"] : "s3:Object${e}:*"]
  }
}
