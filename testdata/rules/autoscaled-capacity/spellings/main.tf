variable "name" {}
variable "services" { type = map(object({ size = number, limit = optional(number) })) }
variable "ignore_count" { default = true }

resource "aws_ecs_service" "written" {
  name          = "api"
  cluster       = "main"
  desired_count = 2 # want `aws_appautoscaling_target.written`
}

resource "aws_appautoscaling_target" "written" { resource_id = "service/main/api" }

resource "aws_ecs_service" "each" {
  for_each      = var.services
  desired_count = each.value.size # want `aws_appautoscaling_target.each`
}

resource "aws_ecs_service" "optional" {
  for_each      = var.services
  desired_count = each.value.limit
}

resource "aws_appautoscaling_target" "each" {
  for_each    = var.services
  resource_id = "service/main/${aws_ecs_service.each[each.key].name}"
}

resource "aws_appautoscaling_target" "optional" {
  for_each    = var.services
  resource_id = "service/main/${aws_ecs_service.optional[each.key].name}"
}

resource "aws_autoscaling_group" "cluster" {
  desired_capacity = 2 # want `aws_ecs_capacity_provider.managed`
}

resource "aws_ecs_capacity_provider" "managed" {
  auto_scaling_group_provider {
    auto_scaling_group_arn = aws_autoscaling_group.cluster.arn
    managed_scaling { status = "ENABLED" }
  }
}

resource "aws_autoscaling_group" "steady" { desired_capacity = 2 }

resource "aws_ecs_capacity_provider" "unmanaged" {
  auto_scaling_group_provider {
    auto_scaling_group_arn = aws_autoscaling_group.steady.arn
    managed_scaling { status = "DISABLED" }
  }
}

resource "aws_autoscaling_schedule" "bounds" {
  autoscaling_group_name = aws_autoscaling_group.steady.name
  desired_capacity       = -1
}

resource "aws_ecs_service" "namesake" {
  name          = var.name
  cluster       = "blue"
  desired_count = 1
}

resource "aws_appautoscaling_target" "table" { resource_id = "table/${var.name}" }
resource "aws_appautoscaling_target" "green" { resource_id = "service/green/${var.name}" }

resource "aws_ecs_service" "twin" {
  count         = var.ignore_count ? 0 : 1
  desired_count = 1
}

resource "aws_appautoscaling_target" "twin" { resource_id = "service/main/${var.ignore_count ? "other" : aws_ecs_service.twin[0].name}" }

resource "aws_autoscaling_group" "null_where_scaled" {
  for_each         = { api = { size = null }, cron = { size = 1 } }
  desired_capacity = each.value.size
}

resource "aws_autoscaling_policy" "api" { autoscaling_group_name = aws_autoscaling_group.null_where_scaled["api"].name }

resource "aws_ecs_service" "chained" {
  for_each      = var.services
  desired_count = each.value.size # want `aws_appautoscaling_target.chained`
}

resource "aws_appautoscaling_target" "chained" {
  for_each    = aws_ecs_service.chained
  resource_id = "service/main/${each.value.name}"
}
