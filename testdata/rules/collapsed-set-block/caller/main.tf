module "same" { # want `module.same.aws_route53_resolver_endpoint.dns`
  source = "./dns"
  a      = "subnet-01"
  b      = "subnet-01"
}

module "different" {
  source = "./dns"
  a      = "subnet-01"
  b      = "subnet-02"
}
