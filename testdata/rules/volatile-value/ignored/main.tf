variable "tags" {
  type = map(string)
}

resource "aws_s3_bucket" "one_key" {
  tags = merge(var.tags, { Born = timestamp() })
  lifecycle {
    ignore_changes = [tags.Born]
  }
}

resource "aws_s3_bucket" "other_key" {
  tags = merge(var.tags, { Born = timestamp(), Team = "a" }) # want "reaches tags"
  lifecycle {
    ignore_changes = [tags["Team"]]
  }
}

resource "aws_s3_bucket" "everything" {
  bucket = uuid()
  lifecycle {
    ignore_changes = all
  }
}

resource "aws_s3_bucket" "quoted" {
  bucket = uuid()
  tags   = { Born = timestamp() }
  lifecycle {
    ignore_changes = ["bucket", "tags.Born"]
  }
}

resource "kubernetes_namespace" "nested" {
  metadata {
    annotations = { born = timestamp() }
    name        = uuid() # want "reaches metadata.name"
  }
  lifecycle {
    ignore_changes = [metadata[0].annotations["born"]]
  }
}
