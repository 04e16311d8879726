resource "aws_subnet" "a" {}
resource "aws_subnet" "b" {}

output "first" { value = aws_subnet.a.id }
output "second" { value = aws_subnet.a.id }
output "other" { value = aws_subnet.b.id }
