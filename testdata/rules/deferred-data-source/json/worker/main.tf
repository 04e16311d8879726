data "aws_vpc" "shared" {}

resource "aws_security_group" "this" { vpc_id = data.aws_vpc.shared.id }
