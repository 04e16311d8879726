module "gateway" {
  source = "./table"
  routes = [{ cidr = "0.0.0.0/0", gateway = "igw-01" }]
}

module "interface" {
  source = "./table"
  routes = [{ cidr = "0.0.0.0/0", gateway = "igw-01" }, { cidr = "10.1.0.0/16", eni = "eni-01" }] # want `module.interface.aws_route_table.t routes inline`
}
