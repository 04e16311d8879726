variable "name" {
  type = "string"
}

output "mask" {
  value = "${0x1F} ${var.name}"
}
