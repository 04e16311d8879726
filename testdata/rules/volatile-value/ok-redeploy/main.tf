resource "aws_api_gateway_deployment" "api" {
  stage_description = "deployed at ${timestamp()}"
  variables         = { deployed_at = timestamp() }
}
