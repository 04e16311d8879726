package rules

import (
	"fmt"

	"github.com/tfsteady/tfsteady/analyzer"
)

// requireAWS writes a constraint on the AWS provider.
func requireAWS(pass *analyzer.Pass, versions string) string {
	if pass.Module.Legacy {
		return codeBlock(`provider "aws"`, fmt.Sprintf("  version = %q", versions))
	}
	return codeBlock("terraform", codeBlock("required_providers",
		fmt.Sprintf(`  aws = { source = "hashicorp/aws", version = %q }`, versions)))
}

// awsVersionNote ends a message that holds for some provider versions only.
func awsVersionNote(pass *analyzer.Pass) string {
	if versions := pass.Versions("aws"); versions != "" {
		return " (here: " + versions + ")"
	}
	return " (no version is stated here)"
}

// awsVersionUnread reports whether the version may stand in a file that could not be read.
func awsVersionUnread(pass *analyzer.Pass) bool {
	return pass.Module.Partial && pass.Versions("aws") == ""
}
