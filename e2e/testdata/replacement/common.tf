# What the edited resources refer to. Nothing here is edited.
locals {
  trust = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
  policy = { for name in ["a", "b"] : name => jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::${name}/*" }]
  }) }
}
resource "aws_vpc" "a" {
  cidr_block = "10.1.0.0/16"
}
resource "aws_vpc" "b" {
  cidr_block = "10.2.0.0/16"
}
resource "aws_subnet" "a" {
  vpc_id            = aws_vpc.a.id
  cidr_block        = "10.1.1.0/24"
  availability_zone = "us-east-1a"
}
resource "aws_subnet" "b" {
  vpc_id            = aws_vpc.a.id
  cidr_block        = "10.1.2.0/24"
  availability_zone = "us-east-1b"
}
resource "aws_security_group" "a" {
  name   = "a"
  vpc_id = aws_vpc.a.id
}
resource "aws_security_group" "b" {
  name   = "b"
  vpc_id = aws_vpc.a.id
}
resource "aws_route_table" "a" {
  vpc_id = aws_vpc.a.id
}
resource "aws_route_table" "b" {
  vpc_id = aws_vpc.a.id
}
resource "aws_internet_gateway" "a" {
  vpc_id = aws_vpc.a.id
}
resource "aws_iam_role" "a" {
  name               = "a"
  assume_role_policy = local.trust
}
resource "aws_iam_role" "b" {
  name               = "b"
  assume_role_policy = local.trust
}
resource "aws_iam_policy" "a" {
  name   = "a"
  policy = local.policy.a
}
resource "aws_iam_policy" "b" {
  name   = "b"
  policy = local.policy.b
}
