variable "size" { default = 2 }

resource "aws_autoscaling_group" "web" { desired_capacity = var.size }
resource "aws_autoscaling_policy" "up" { autoscaling_group_name = aws_autoscaling_group.web.name }
