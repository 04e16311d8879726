resource "aws_autoscaling_group" "forecast" {
  min_size         = 1
  max_size         = 6
  desired_capacity = 2
}

resource "aws_autoscaling_policy" "forecast" {
  autoscaling_group_name = aws_autoscaling_group.forecast.name
  policy_type            = "PredictiveScaling"
  predictive_scaling_configuration { mode = "ForecastOnly" }
}

resource "aws_autoscaling_group" "by_default" {
  min_size         = 1
  max_size         = 6
  desired_capacity = 2
}

resource "aws_autoscaling_policy" "by_default" {
  autoscaling_group_name = aws_autoscaling_group.by_default.name
  policy_type            = "PredictiveScaling"
  predictive_scaling_configuration {}
}

resource "aws_autoscaling_group" "scaled" {
  min_size         = 1
  max_size         = 6
  desired_capacity = 2 # want `aws_autoscaling_group.scaled sets`
}

resource "aws_autoscaling_policy" "scaled" {
  autoscaling_group_name = aws_autoscaling_group.scaled.name
  policy_type            = "PredictiveScaling"
  predictive_scaling_configuration { mode = "ForecastAndScale" }
}
