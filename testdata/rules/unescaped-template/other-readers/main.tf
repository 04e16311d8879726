# The template provider evaluates what follows three dollars, and Terraform takes one away.
data "template_file" "four" {
  template = "D=1; $$$${D} $$${E}" # want "sets D"
}

resource "aws_iot_topic_rule" "store" {
  key = "${topic(2)}/${timestamp()}" # want "topic\\(2\\). names nothing"
}

output "group" {
  value = replace("abc", "/(a)/", "${1}") # want "read as a number"
}

resource "aws_cloudfront_function" "log" {
  code = "log(`${JSON.stringify(event)} ${port ?? 80}`)" # want "no HCL" "no HCL"
}
