variable "bucket" {}
variable "name" {}
variable "enabled" { default = true }

resource "aws_lambda_function" "this" {
  function_name = var.name
}

resource "aws_s3_bucket_notification" "this" {
  count  = var.enabled ? 1 : 0
  bucket = var.bucket

  lambda_function {
    lambda_function_arn = aws_lambda_function.this.arn
  }
}
