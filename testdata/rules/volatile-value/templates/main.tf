resource "terraform_data" "file" {
  input = templatefile("${path.module}/stamped.tftpl", {}) # want `(?s)timestamp.. reaches input.*pass time_static.file.rfc3339 to the template`
}

data "template_file" "inline" {
  template = "run $${uuid()}"
}

resource "terraform_data" "inline" {
  input = data.template_file.inline.rendered # want `uuid.. reaches input`
}

resource "terraform_data" "steady" {
  input = templatefile("${path.module}/steady.tftpl", { debug = false, release = "1" })
}

locals {
  shared = { debug = false, release = "1", built_at = timestamp() }
}

resource "terraform_data" "unread" {
  input = templatefile("${path.module}/steady.tftpl", merge(local.shared, { debug = false }))
}

resource "terraform_data" "read" {
  input = templatefile("${path.module}/steady.tftpl", merge(local.shared, { release = local.shared.built_at })) # want `timestamp.. reaches input`
}
