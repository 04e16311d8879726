variable "desired" { default = null }
variable "size" {}
variable "scale" {}

resource "aws_autoscaling_group" "unset" {}
resource "aws_autoscaling_group" "null" { desired_capacity = var.desired }
resource "aws_autoscaling_group" "unscaled" { desired_capacity = 2 }

resource "aws_autoscaling_group" "fixed" {
  min_size         = var.size
  max_size         = var.size
  desired_capacity = var.size
}

resource "aws_autoscaling_group" "ignored" {
  desired_capacity = 2
  lifecycle {
    ignore_changes = [desired_capacity]
  }
}

resource "aws_autoscaling_policy" "all" {
  for_each               = toset([aws_autoscaling_group.unset.id, aws_autoscaling_group.null.id, aws_autoscaling_group.fixed.id, aws_autoscaling_group.ignored.id])
  autoscaling_group_name = each.value
}

resource "aws_autoscaling_policy" "disabled" {
  autoscaling_group_name = aws_autoscaling_group.unscaled.name
  enabled                = false
}

resource "aws_ecs_service" "either" {
  count         = var.scale ? 0 : 1
  name          = "api"
  desired_count = 2
}

resource "aws_appautoscaling_target" "either" {
  count       = var.scale ? 1 : 0
  resource_id = "service/main/${one(aws_ecs_service.either[*].name)}"
}

module "fixed" {
  source = "./fixed"
  size   = local.generated.size
}

resource "aws_autoscaling_group" "pinned_as_text" {
  desired_capacity = 1
  min_size         = "1"
  max_size         = 1
}

resource "aws_autoscaling_policy" "pinned_as_text" {
  autoscaling_group_name = aws_autoscaling_group.pinned_as_text.name
}
