resource "aws_instance" "plural" {
  subnet_id = data.aws_subnets.private.id # want `sort\(data.aws_subnets.private.ids\)`
}

resource "aws_instance" "counted" {
  subnet_id = data.aws_subnets.counted[0].id # want `never one of its ids`
}

resource "aws_instance" "fine" {
  subnet_id              = data.aws_subnet.private.id
  vpc_security_group_ids = data.aws_security_groups.web.ids
}

resource "aws_instance" "splat" {
  subnet_id = one(data.aws_subnets.counted[*].id) # want `never one of its ids`
}
