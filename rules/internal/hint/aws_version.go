package hint

import (
	"fmt"

	"github.com/tfsteady/tfsteady/analyzer"
)

// RequireAWS writes a constraint on the AWS provider.
func RequireAWS(pass *analyzer.Pass, versions string) string {
	if pass.Module.Legacy {
		return Block(`provider "aws"`, fmt.Sprintf("  version = %q", versions))
	}
	return Block("terraform", Block("required_providers",
		fmt.Sprintf(`  aws = { source = "hashicorp/aws", version = %q }`, versions)))
}

// AWSVersionNote ends a message that holds for some provider versions only.
func AWSVersionNote(pass *analyzer.Pass) string {
	if versions := pass.Versions("aws"); versions != "" {
		return " (here: " + versions + ")"
	}
	return " (no version is stated here)"
}
