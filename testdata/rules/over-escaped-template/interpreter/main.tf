resource "terraform_data" "stamp" {
  provisioner "local-exec" {
    interpreter = ["/bin/bash", "-c"]
    command     = "echo $$B" # want "keeps both dollars"
  }

  provisioner "local-exec" {
    interpreter = ["pwsh", "-c"]
    command     = "echo $$B"
  }
}
