variable "zone" {
  type = "string"
}

resource "template_file" "inline" {
  template = <<T
N=1
${node} $${node} $$$${HOME} %{http_code} $$(date) # want "meant for template_file"
${N} $${N} $$${N} # want "sets N" "sets N" "sets N"
${aws:username} $$${var.zone} # want "no HCL expression"
T

  vars {
    node = "db1"
  }
}

data "template_file" "script" {
  template = "${file("${path.module}/boot.sh")}"

  vars { "a.b" = "c" port = 80 }
}
