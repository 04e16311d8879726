module "from_file" { # want "names HOME"
  source = "./child"
  text   = file("${path.module}/boot.sh")
}

module "inline" { # want "names USER"
  source = "./child"
  text   = "$${port} $${USER}"
}

module "right" {
  source = "./child"
  text   = "$${port} $$${USER}"
}
