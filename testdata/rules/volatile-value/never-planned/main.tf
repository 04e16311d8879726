provider "aws" {
  default_tags {
    tags = {
      Deployed = timestamp()
      Run      = uuid() # want `uuid\(\) reaches default_tags.tags`
    }
  }

  ignore_tags {
    keys = ["Deployed"]
  }
}

resource "aws_s3_bucket" "off" {
  count  = 0
  bucket = uuid()
}

resource "terraform_data" "every_run" {
  triggers_replace = timestamp()
  input            = timestamp()
}
