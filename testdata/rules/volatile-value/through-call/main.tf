module "stored" {
  source = "./child"
  name   = "a-${uuid()}" # want "reaches bucket of module.stored.aws_s3_bucket.this"
  born   = timestamp()
}

module "off" {
  source = "./child"
  create = false
  name   = uuid()
}

module "remote" {
  source = "example/bucket/aws"
  name   = uuid()
}

module "uncounted" {
  source = "./child"
  count  = 0
  name   = uuid()
}
