data "aws_subnets" "private" {}
data "aws_subnet_ids" "old" {}
data "aws_subnet" "one" {}
data "aws_availability_zones" "all" {}
data "aws_efs_access_points" "all" {}

resource "aws_secretsmanager_secret" "secrets" {}

resource "aws_instance" "right" {
  subnet_id = data.aws_subnets.private.ids[0]
  tags      = { lookup_id = data.aws_subnets.private.id }
}

resource "aws_instance" "singular" { subnet_id = data.aws_subnet.one.id }
resource "aws_security_group" "vpc" { vpc_id = data.aws_subnet_ids.old.id }
resource "aws_efs_mount_target" "fs" { file_system_id = data.aws_efs_access_points.all.id }
resource "aws_vpc_peering_connection" "region" { peer_region = data.aws_availability_zones.all.id }
resource "aws_subnet" "in_string" { availability_zone = "${data.aws_availability_zones.all.id}a" }
resource "aws_secretsmanager_secret_version" "v" { secret_id = aws_secretsmanager_secret.secrets.id }
resource "terraform_data" "trigger" { triggers_replace = [data.aws_subnets.private.id] }

data "aws_subnet" "filter" {
  filter {
    name   = "vpc-id"
    values = [data.aws_subnet_ids.old.id]
  }
}

output "lookup_id" { value = data.aws_subnets.private.id }
output "region" { value = data.aws_availability_zones.all.id }
