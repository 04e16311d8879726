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
