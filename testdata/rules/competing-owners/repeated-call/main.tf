resource "aws_s3_bucket" "uploads" {}
resource "aws_s3_bucket" "exports" {}

resource "aws_s3_bucket" "tenant" {
  for_each = toset(["a", "b"])
}

module "shared_bucket" { # want `(?s)the instances of module.shared_bucket.aws_s3_bucket_notification.this write.*write one beside module.shared_bucket`
  for_each = toset(["resize", "scan"])
  source   = "./trigger"
  bucket   = aws_s3_bucket.uploads.id
  name     = each.key
}

module "own_bucket" {
  for_each = toset(["a", "b"])
  source   = "./trigger"
  bucket   = aws_s3_bucket.tenant[each.key].id
  name     = each.key
}

module "one_instance" {
  count  = 1
  source = "./trigger"
  bucket = aws_s3_bucket.exports.id
  name   = "export"
}

module "one_switched_on" {
  for_each = { a = true, b = false }
  source   = "./trigger"
  bucket   = "reports"
  name     = each.key
  enabled  = each.value
}

module "bucket_inside" {
  for_each = toset(["a", "b"])
  source   = "./store"
  queue    = each.key
}
