resource "aws_vpc" "x" {
  cidr_block = "10.3.0.0/16" #=> cidr_block = "10.3.0.0/18"
  #=> instance_tenancy = "dedicated" #=> instance_tenancy = "default" #=> enable_dns_support = false
  #=> tags = { Name = "x" }
}
resource "aws_subnet" "x" {
  vpc_id            = aws_vpc.a.id  #=> vpc_id = aws_vpc.b.id
  cidr_block        = "10.1.9.0/24" #=> cidr_block = "10.1.8.0/24"
  availability_zone = "us-east-1a"  #=> availability_zone = "us-east-1b" #=>
  #=> map_public_ip_on_launch = true
}
resource "aws_security_group" "x" {
  name   = "x" #=> name = "y" #=>
  vpc_id = aws_vpc.a.id
  #=> description = "Managed by Terraform" #=> description = "Other"
  egress {
    protocol    = "tcp"
    from_port   = 1
    to_port     = 2 #=> to_port = 3
    cidr_blocks = ["10.0.0.0/8"]
  }
}
resource "aws_security_group_rule" "x" {
  security_group_id = aws_security_group.a.id #=> security_group_id = aws_security_group.b.id
  type              = "ingress"
  protocol          = "tcp" #=> protocol = "6"
  from_port         = 80    #=> from_port = "80"
  to_port           = 80    #=> to_port = 81
  cidr_blocks       = ["10.0.0.0/8"]
  #=> description = "web"
}
resource "aws_vpc_security_group_ingress_rule" "x" {
  security_group_id = aws_security_group.b.id #=> security_group_id = aws_security_group.a.id
  ip_protocol       = "tcp"
  from_port         = 80
  to_port           = 80           #=> to_port = 81
  cidr_ipv4         = "10.0.0.0/8" #=> cidr_ipv4 = "10.0.0.0/9" #=> referenced_security_group_id = aws_security_group.a.id
}
resource "aws_route" "x" {
  route_table_id         = aws_route_table.a.id #=> route_table_id = aws_route_table.b.id
  destination_cidr_block = "0.0.0.0/0"          #=> destination_cidr_block = "8.0.0.0/8"
  gateway_id             = aws_internet_gateway.a.id
}
resource "aws_route_table_association" "x" {
  subnet_id      = aws_subnet.a.id      #=> subnet_id = aws_subnet.b.id
  route_table_id = aws_route_table.a.id #=> route_table_id = aws_route_table.b.id
}
resource "aws_iam_role" "x" {
  #=> name = "x" #=> path = "/" #=> path = "/jobs/" #=> description = "x"
  assume_role_policy = local.trust
}
resource "aws_iam_policy" "x" {
  name   = "x"            #=> name = "X"
  policy = local.policy.a #=> policy = local.policy.b
  #=> description = "x" #=> description = ""
}
resource "aws_iam_role_policy_attachment" "x" {
  role       = aws_iam_role.a.name  #=> role = "a" #=> role = aws_iam_role.b.name
  policy_arn = aws_iam_policy.a.arn #=> policy_arn = aws_iam_policy.b.arn
}
resource "aws_ecr_repository" "x" {
  name = "xx" #=> name = "yy"
  #=> encryption_configuration { encryption_type = "AES256" } #=> encryption_configuration { encryption_type = "KMS" }
  #=> image_scanning_configuration { scan_on_push = true }
}
resource "aws_ecs_task_definition" "x" {
  family                = "x"
  container_definitions = jsonencode([{ name = "x", image = "x:1", memory = 128 }]) #=> container_definitions = jsonencode([{ name = "x", image = "x:2", memory = 128 }]) #=> container_definitions = "[{\"name\": \"x\", \"memory\": 128, \"image\": \"x:1\"}]"
  volume { name = "a" }                                                             #=> volume { name = "c" } #=>
  volume { name = "b" }
  #=> skip_destroy = true
}
resource "aws_cloudwatch_log_group" "x" {
  name = "x" #=> name = "y" #=> name_prefix = "x"
  #=> retention_in_days = 7
}
resource "aws_launch_template" "x" {
  name     = "x-template"
  image_id = "ami-12c6146b" #=> image_id = "ami-1812bb61"
  #=> description = "x" #=> tags = { Name = "x" } #=> ebs_optimized = true
}
resource "terraform_data" "follows_template" {
  triggers_replace = aws_launch_template.x.latest_version
}
resource "aws_vpc" "here" {
  cidr_block = "10.4.0.0/16"
  #=> region = "us-east-1" #=> region = "us-west-2"
}
resource "aws_vpc" "there" {
  cidr_block = "10.5.0.0/16"
  region     = "eu-west-1" #=>
}
