resource "aws_instance" "web" {
  tags {
    Born = "${timestamp()}" # want `ignore_changes = \["tags.Name", "tags.Born"\]`
  }

  lifecycle {
    ignore_changes = ["tags.Name"]
  }
}
