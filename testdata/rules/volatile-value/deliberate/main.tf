resource "terraform_data" "always" {
  triggers_replace = [timestamp()]
}

resource "random_id" "fresh" {
  keepers = { run = uuid() }
}

resource "terraform_data" "clock" {
  input = timestamp()
}

resource "aws_instance" "follows_clock" {
  lifecycle {
    replace_triggered_by = [terraform_data.clock]
  }
}

resource "terraform_data" "accident" {
  input = timestamp() # want "reaches input"
}
