variable "scale" { default = false }

resource "aws_ecs_service" "this" {
  desired_count = 1
}

resource "aws_appautoscaling_target" "this" {
  count       = var.scale ? 1 : 0
  resource_id = "service/main/${aws_ecs_service.this.name}"
}
