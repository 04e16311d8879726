// Command tfsteady finds Terraform and OpenTofu code that is valid but makes
// plans churn.
package main

import (
	"github.com/tfsteady/tfsteady/analyzer/driver"
	"github.com/tfsteady/tfsteady/rules"
)

func main() { driver.Main(rules.All()...) }
