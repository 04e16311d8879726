resource "aws_nat_gateway" "n" {}

module "wrong" {
  source = "./route"
  kind   = "igw"
  target = aws_nat_gateway.n.id # want `(?s)module.wrong.aws_route.public has aws_nat_gateway.n.id.*substr\(var.target`
}

module "right" {
  source = "./route"
  kind   = "nat"
  target = aws_nat_gateway.n.id
}

module "each" {
  source   = "./route"
  for_each = { nat = aws_nat_gateway.n.id, igw = "igw-01" }
  kind     = each.key
  target   = each.value
}
