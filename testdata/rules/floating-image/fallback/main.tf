module "pinned" {
  source = "./host"
  ami    = "ami-0a1b"
}

module "blank" { # want `module.blank.aws_instance.this takes its ami`
  source = "./host"
  ami    = ""
}
