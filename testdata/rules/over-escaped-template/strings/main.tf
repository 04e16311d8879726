variable "amount" {}

resource "aws_ssm_parameter" "price" {
  count = 1
  value = "only $${var.amount}"         # want `(?s)is escaped.*\{"\$"\}`
  name  = "only $$${var.amount}"        # want "a dollar sign and then"
  tier  = "$${count.index}"             # want "count.index"
  type  = "${upper("$${path.module}")}" # want "path.module"

  provisioner "local-exec" {
    command = "echo $$(date)" # want "process id"
  }
}

data "template_file" "inline" {
  template = "$$${seed} $${var.amount}" # want "given seed" "var.amount"
  vars     = { seed = 1 }
}
