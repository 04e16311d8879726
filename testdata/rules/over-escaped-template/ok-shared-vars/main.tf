locals {
  settings = { port = 80, host = "example.test" }
}

resource "terraform_data" "web" {
  input = [templatefile("nginx.conf", local.settings), templatefile("motd", local.settings)]
}

# The template provider renders two dollars and the value.
data "template_file" "price" {
  template = file("price.txt")
  vars     = { amount = 1 }
}
