resource "aws_ecs_service" "api" {
  name          = "api"
  cluster       = "c"
  desired_count = 2
}

resource "aws_ecs_service" "worker" {
  name          = "worker"
  cluster       = "c"
  desired_count = 2 # want `aws_ecs_service.worker sets desired_count`
}

resource "aws_appautoscaling_target" "worker" {
  min_capacity = 1
  max_capacity = 4
  resource_id  = "service/${aws_ecs_service.api.cluster}/${aws_ecs_service.worker.name}"
}
