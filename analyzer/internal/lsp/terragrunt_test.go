package lsp

import "testing"

func TestUnsavedTerragruntFilesAreCompared(t *testing.T) {
	const root = "inputs = { hosts = [\"a\", \"b\"] }\n"
	const unit = "include {\n  path = \"../root.hcl\"\n}\nterraform {\n  source = \"../../m\"\n}\n"
	c := startInRepository(t, files{"m/main.tf": byPosition, "live/root.hcl": root, "live/prod/terragrunt.hcl": unit}, object{})
	c.open("live/root.hcl")
	c.edit("live/root.hcl", "inputs = { hosts = [\"z\", \"a\", \"b\"] }\n")
	c.await("live/root.hcl", "instance-shift")
	c.edit("live/root.hcl", root)
	c.await("live/root.hcl")

	c.open("live/prod/terragrunt.hcl")
	c.edit("live/prod/terragrunt.hcl", unit+"inputs = { hosts = [\"z\", \"a\", \"b\"] }\n")
	c.await("live/prod/terragrunt.hcl", "instance-shift")
}
