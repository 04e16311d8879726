variable "project" {}
variable "other" {}

resource "google_project_iam_binding" "viewers" {
  project = var.project
  role    = "roles/viewer"
  members = ["user:a"] # want `while module.same_project.google_project_iam_member.m adds`
}

resource "google_project_iam_member" "editor" {
  project = var.project
  role    = "roles/editor"
  member  = "user:c"
}

module "same_project" { # want `module.same_project.google_project_iam_binding.b sets members as a whole while google_project_iam_member.editor adds`
  source  = "./grants"
  project = var.project
}

module "other_project" {
  source  = "./grants"
  project = var.other
}

module "other_provider" {
  source    = "./grants"
  project   = var.project
  providers = { google = google.other }
}
