variable "queue" {}

resource "aws_s3_bucket" "this" {}

resource "aws_s3_bucket_notification" "this" {
  bucket = aws_s3_bucket.this.id

  queue {
    queue_arn = var.queue
  }
}
