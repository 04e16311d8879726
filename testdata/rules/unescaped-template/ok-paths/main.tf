variable "render" {
  default = false
}

variable "script" {
  default = "plain.sh"
}

locals {
  settings = { a = { x = 1 }, b = { y = 1 } }
}

# A condition picks the files that are rendered.
resource "terraform_data" "mixed" {
  for_each = toset(["a.tpl", "plain.sh"])
  input    = endswith(each.key, ".tpl") ? templatefile(each.key, { x = 1 }) : file(each.key)
}

resource "terraform_data" "switched" {
  count = var.render ? 1 : 0
  input = templatefile(var.script, {})
}

# Each file has variables of its own.
resource "terraform_data" "paired" {
  for_each = local.settings
  input    = templatefile("${path.module}/${each.key}.tpl", each.value)
}

output "recursive" {
  value = templatefile("self.tpl", { more = false })
}
