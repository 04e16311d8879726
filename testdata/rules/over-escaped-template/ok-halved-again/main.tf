locals {
  step = "#!/bin/sh\necho $$TOKEN"
}

resource "google_cloudbuild_trigger" "build" {
  build {
    step { args = ["-c", local.step] }
  }
}

resource "kubernetes_pod" "job" {
  spec {
    container {
      args = [<<-EOF
        #!/bin/sh
        echo $$(date)
      EOF
      ]
    }
  }
}

resource "aws_instance" "no_heredoc" {
  user_data = <<-EOF
    #!/bin/bash
    cat <<< 'ExecStart=$$MAINPID'
    echo $((1 << 2)) 'ExecStop=$$MAINPID'
  EOF
}
