// Package provider holds what tfsteady knows about providers without running
// them: which versions a constraint allows, and which attributes are sets.
package provider

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"
)

// maxConstraints bounds the clauses that Overlap compares, since its work is
// quadratic in them.
const maxConstraints = 200

// prerelease matches the suffix of a version such as 6.0.0-beta1, which behaves
// like the release it leads to.
var prerelease = regexp.MustCompile(`-[0-9A-Za-z.-]+`)

// majorOnly matches a clause such as ~> 4.
var majorOnly = regexp.MustCompile(`(~>\s*\d+)(\s*(?:,|$))`)

// Constraint returns a provider's version constraint as [Overlap] must be given it.
// For a provider ~> 4 allows only 4.x, whereas for a module or in required_version
// it has no upper bound.
func Constraint(text string) string { return majorOnly.ReplaceAllString(text, "${1}.0$2") }

// Overlap reports whether some release meets both constraints. One that is empty
// or cannot be read allows every version.
func Overlap(a, b string) bool {
	var all version.Constraints
	for _, text := range []string{a, b} {
		if parsed, err := version.NewConstraint(prerelease.ReplaceAllString(text, "")); err == nil && len(parsed) <= maxConstraints {
			all = append(all, parsed...)
		}
	}
	// The lowest version allowed is 0.0.0, or at or just above one of the bounds.
	if all.Check(version.Must(version.NewVersion("0.0.0"))) {
		return true
	}
	for _, c := range all {
		bound, err := version.NewVersion(strings.TrimLeft(c.String(), "<>=!~ "))
		if err != nil {
			continue
		}
		s := bound.Segments64()
		next, err := version.NewVersion(fmt.Sprintf("%d.%d.%d", s[0], s[1], s[2]+1))
		if all.Check(bound) || (err == nil && all.Check(next)) {
			return true
		}
	}
	return false
}
