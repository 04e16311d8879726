# AWS sees ${aws:username}.
variable "rules" {
  type = list(object({ name = string, unit = optional(string, "%") }))
}

locals {
  escaped   = "$${aws:username} %%{http_code} &{aws:userid} $HOME 100%"
  number    = "${1}"
  loops     = "%{for i, r in var.rules}${i}=${r.name} $${x}%{endfor}"
  symbols   = [for name in var.rules : "${name.name} $${x} ${join("", [for c in [1] : "${c}"])}"]
  misspelt  = "${aws_vpc.mian.id} ${var.absent} $${x}"
  mixed     = "${length(var.rules) + extra}"
  no_prefix = "${widget.one.id} $${x}"
}

resource "widget" "one" {
  count = 1
  name  = "${count.index} $${x}"

  dynamic "rule" {
    for_each = var.rules
    iterator = it
    content {
      name = "${it.value.name} $${x}"
    }
  }
}
