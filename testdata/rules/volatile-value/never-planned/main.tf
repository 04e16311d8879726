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

locals {
  stamps = { Team = "audit", Born = timestamp() }
}

resource "aws_s3_bucket" "stamp_left_out" {
  tags = { for name, tag in local.stamps : name => tag if !contains(["Born"], name) }
}

resource "aws_s3_bucket" "other_left_out" {
  tags = { for name, tag in local.stamps : name => tag if name != "Team" } # want "reaches tags"
}
