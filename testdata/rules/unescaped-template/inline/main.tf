variable "zone" {}
variable "vars" {}

data "template_file" "hosts" {
  template = <<-T
    N=1
    ${node}.${var.zone} $${node} $$${HOME} # want "meant for template_file"
    ${N} $${N} # want "sets N itself" "sets N itself"
    ${D:-x} $${D:-x} %{x} # want "configuration fails" "template_file fails" "no HCL directive"
    $${LOGNAME} # want `(?s)template_file is not given.*\$\$\$\{LOGNAME`
    %%{ for n in split(",", node) }$${n}%%{ endfor } $${${var.zone}}
  T
  vars     = { node = "db1" }
}

data "template_file" "unknown_vars" {
  template = "$${anything} ${other}" # want "(?s)other. names nothing.*variables are not known"
  vars     = var.vars
}

locals {
  greeting = "hello ${name}, $${title}" # want "meant for templatestring" "templatestring.. is not given"
  twice    = "$${a:b}"                  # want "something else uses the same string"
}

output "greetings" {
  value = [templatestring(local.greeting, { name = "a" }), templatestring(local.twice, {}), local.twice]
}
