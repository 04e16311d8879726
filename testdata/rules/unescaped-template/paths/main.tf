variable "os" {}

variable "override" {
  default = null
}

locals {
  by_os = { linux = "${path.module}/linux.sh" }
}

resource "terraform_data" "each" {
  for_each = fileset(path.module, "policies/*.json")
  input    = templatefile("${path.module}/${each.value}", {})
}

resource "terraform_data" "chosen" {
  input = [
    templatefile(coalesce(var.override, "${path.module}/fallback.sh"), {}),
    templatefile(local.by_os[var.os], {}),
    [for name in ["loop"] : templatefile(format("%s/%s.sh", path.module, name), {})],
    templatefile("${path.module}/outer.yaml", { dir = path.module }),
    templatefile("${path.module}/either.sh", merge({ a = 1 }, var.os == "linux" ? { b = 1 } : {})),
  ]
}

resource "terraform_data" "hashed" {
  input            = templatefile("${path.module}/hashed.sh", {})
  triggers_replace = filemd5("${path.module}/hashed.sh")
}

resource "template_dir" "units" {
  source_dir = "${path.module}/units"
  vars       = { port = 80 }
}
