variable "probe" { default = false }

data "http" "probe" {
  count = var.probe ? 1 : 0
  url   = "https://example.test/${uuid()}"
}

resource "aws_ssm_parameter" "answer" { value = join("", data.http.probe[*].response_body) }
