module "lacks" { # want "names port"
  source = "./child"
  vars   = { host = "a" }
}

module "supplies" {
  source = "./child"
  vars   = { host = "a", port = 1 }
}
