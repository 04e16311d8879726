module "inner" {
  source = "../worker"
}
