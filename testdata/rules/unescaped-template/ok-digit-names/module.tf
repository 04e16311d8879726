output "module" {
  value = "${module.1st-zone.id}"
}
