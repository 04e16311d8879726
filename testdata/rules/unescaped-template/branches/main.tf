variable "kind" { type = string }

module "plain" {
  source = "./job"
  kind   = "plain"
  values = { queue = "a" }
}

module "bulk" {
  source = "./job"
  kind   = "bulk"
  values = { table = "a" }
}

module "undecided" {
  source = "./job"
  kind   = var.kind
  values = { queue = "a" }
}

module "wrong" { # want `names table` `names table` `names table` `names table` `names table` `names table` `names table`
  source = "./job"
  kind   = "bulk"
  values = { queue = "a" }
}

locals {
  decided = 1 > 2 ? templatefile("${path.module}/job/bulk.tftpl", {}) : ""
  spare   = try("enough", templatefile("${path.module}/job/bulk.tftpl", {}))
}
