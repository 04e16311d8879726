variable "project" {}

resource "google_bigquery_dataset" "x" {
  access {} # want `google_bigquery_dataset_access.x`
}

resource "google_bigquery_dataset_access" "x" { dataset_id = google_bigquery_dataset.x.dataset_id }

resource "google_compute_instance" "x" {} # want `ignore_changes = \[attached_disk\]`
resource "google_compute_attached_disk" "x" { instance = google_compute_instance.x.self_link }

resource "google_storage_bucket_iam_policy" "x" {
  bucket      = "b"
  policy_data = "{}" # want `(?s)google_storage_bucket_iam_binding.x and 1 more.*role += "roles/a"`
}

resource "google_storage_bucket_iam_binding" "x" {
  bucket  = "b"
  role    = "roles/a"
  members = ["user:a"]
}

resource "google_storage_bucket_iam_member" "x" {
  bucket = "b"
  role   = "roles/b"
  member = "user:b"
}

resource "google_project_iam_binding" "x" {
  project = var.project
  role    = "roles/a"
  members = ["user:a"] # want `(?s)while google_project_iam_member.x adds.*members = \["user:a", "user:b"\]`
}

resource "google_project_iam_member" "x" {
  for_each = toset(["roles/a", "roles/b"])
  project  = var.project
  role     = each.value
  member   = "user:b"
}

resource "google_project_iam_member" "listed" {
  project = var.project
  role    = "roles/a"
  member  = "user:a"
}

resource "google_project_iam_member" "other_role" {
  project = var.project
  role    = "roles/c"
  member  = "user:b"
}

resource "google_project_iam_member" "other_project" {
  project = "other"
  role    = "roles/a"
  member  = "user:b"
}

resource "google_project_iam_member" "other_condition" {
  project = var.project
  role    = "roles/a"
  member  = "user:b"
  condition { title = "weekdays" }
}
