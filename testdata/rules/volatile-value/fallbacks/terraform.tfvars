from_tfvars = "1.0"
