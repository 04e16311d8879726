resource "terraform_data" "boot" {
  input = [for name in ["set.sh", "unset.sh", "cloud.yaml"] : templatefile(name, {})]
}
