package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// The functions here write the code in hints. They take expressions as text
// without "${...}", and return lines that are already indented as code.

// hintLines joins instructions and code, leaving out the empty parts.
func hintLines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n")
}

func indentCode(code string) string {
	return "  " + strings.ReplaceAll(code, "\n", "\n  ")
}

// codeBlock wraps lines of code in a block.
func codeBlock(header string, body ...string) string {
	return indentCode(hintLines(header+" {", hintLines(body...), "}"))
}

// codeArguments writes names and values, given in turn, with aligned equals signs.
func codeArguments(pass *analyzer.Pass, namesAndValues ...string) string {
	var lines []assignment
	for pair := range slices.Chunk(namesAndValues, 2) {
		value := pair[1]
		if pass.Module.Legacy && !needsNoInterpolation.MatchString(value) {
			value = `"${` + value + `}"`
		}
		lines = append(lines, assignment{pair[0], value})
	}
	return strings.TrimPrefix(codeLines(lines...), "\n")
}

// needsNoInterpolation matches the values that 0.11 takes without "${...}".
var needsNoInterpolation = regexp.MustCompile(`^(["[{<]|(-?[0-9]+|true|false)$)`)

// operand is like quote, for a place where a conditional needs parentheses.
func operand(pass *analyzer.Pass, expr hclsyntax.Expression) string {
	if _, ok := unwrap(expr).(*hclsyntax.ConditionalExpr); ok {
		return "(" + quote(pass, expr) + ")"
	}
	return quote(pass, expr)
}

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
