variable "name" {}

resource "aws_autoscaling_group" "web" {
  min_size         = 1
  max_size         = 6
  desired_capacity = 2 # want `while aws_autoscaling_policy.up scales it`
}

resource "aws_autoscaling_policy" "up" { autoscaling_group_name = aws_autoscaling_group.web.name }
resource "aws_autoscaling_schedule" "night" { autoscaling_group_name = aws_autoscaling_group.web.id }

resource "aws_ecs_service" "referred" {
  desired_count = 2 # want `(?s)aws_appautoscaling_target.referred scales it.*ignore_changes = \[desired_count\]`
}

resource "aws_appautoscaling_target" "referred" { resource_id = "service/main/${aws_ecs_service.referred.name}" }

resource "aws_ecs_service" "named" {
  name          = var.name
  desired_count = 2 # want `aws_appautoscaling_target.named`
}

resource "aws_appautoscaling_target" "named" { resource_id = "service/main/${var.name}" }

module "scaled" { # want `module.scaled.aws_ecs_service.this sets desired_count`
  source = "./service"
  scale  = true
}

module "fixed" {
  source = "./service"
}
