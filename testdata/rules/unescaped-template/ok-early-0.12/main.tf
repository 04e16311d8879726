variable "port" {
  type = "string"
}

# The bare reference below shows that 0.11 never read this module.
data "template_file" "hosts" {
  template = "$${port} $$${HOSTNAME}"
  vars     = { port = var.port }
}
