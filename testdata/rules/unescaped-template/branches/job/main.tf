variable "kind" { type = string }
variable "values" { type = map(string) }

locals {
  bulk  = var.kind == "bulk"
  paths = { bulk = "${path.module}/bulk.tftpl", plain = "${path.module}/plain.tftpl" }
  path  = local.bulk ? "${path.module}/bulk.tftpl" : "${path.module}/plain.tftpl"
}

resource "terraform_data" "path" {
  input = templatefile(local.path, var.values)
}

resource "terraform_data" "call" {
  input = local.bulk ? templatefile(local.paths.bulk, var.values) : templatefile(local.paths.plain, var.values)
}

resource "terraform_data" "table" {
  input = templatefile(local.paths[var.kind], var.values)
}

resource "terraform_data" "filter" {
  input = [for n in [1] : templatefile(local.paths.bulk, var.values) if local.bulk]
}

resource "terraform_data" "counted" {
  count = local.bulk ? 1 : 0
  input = templatefile(local.paths.bulk, var.values)
}

resource "aws_x" "nested" {
  dynamic "part" {
    for_each = local.bulk ? [1] : []
    content {
      body = templatefile(local.paths.bulk, var.values)
    }
  }
}

data "template_file" "inline" {
  template = local.bulk ? "$${table}" : "$${queue}"
  vars     = var.values
}
