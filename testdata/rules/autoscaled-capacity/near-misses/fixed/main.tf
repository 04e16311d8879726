variable "size" {}

resource "aws_autoscaling_group" "this" {
  min_size         = var.size
  max_size         = var.size
  desired_capacity = var.size
}

resource "aws_autoscaling_policy" "up" { autoscaling_group_name = aws_autoscaling_group.this.name }
