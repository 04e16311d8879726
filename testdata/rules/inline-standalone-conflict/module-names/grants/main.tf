variable "project" {}

resource "google_project_iam_member" "m" {
  project = var.project
  role    = "roles/viewer"
  member  = "user:b"
}

resource "google_project_iam_binding" "b" {
  project = var.project
  role    = "roles/editor"
  members = ["user:a"]
}
