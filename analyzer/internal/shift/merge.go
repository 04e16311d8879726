package shift

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
)

// Merge makes one finding of those that one edit gives, in any block or deployment.
func Merge(findings []engine.Finding) []engine.Finding {
	rank := func(f engine.Finding) int {
		return slices.IndexFunc(Rules(), func(rule *analyzer.Rule) bool { return rule.Name == f.Rule })
	}
	// A workspace that has a name speaks for the one that stands for the rest.
	standIn := func(f engine.Finding) int { return strings.Count(f.Deployment, deploy.OtherWorkspace) }
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b engine.Finding) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(b.Severity, a.Severity), cmp.Compare(standIn(a), standIn(b)))
	})
	var groups [][]engine.Finding
	at := map[hcl.Range][]int{}
	for _, f := range findings {
		edit := f.Range
		if f.Subject == goneSubject {
			edit = hcl.Range{}
		}
		n := slices.IndexFunc(at[edit], func(n int) bool { return explains(groups[n][0], f) })
		if n < 0 {
			n = len(at[edit])
			at[edit], groups = append(at[edit], len(groups)), append(groups, nil)
		}
		groups[at[edit][n]] = append(groups[at[edit][n]], f)
	}
	merged := make([]engine.Finding, len(groups))
	for n, group := range groups {
		merged[n] = join(group)
	}
	return merged
}

// explains reports whether a finding may speak for a later one at the same edit.
func explains(first, other engine.Finding) bool {
	return first.Rule == other.Rule || other.Rule == uncheckedChange.Name ||
		first.Rule == instanceShift.Name || first.Rule == missingMove.Name
}

func join(group []engine.Finding) engine.Finding {
	f := group[0]
	var alike, apart, others []string
	seen, moved := map[string]bool{f.Deployment: true}, map[engine.Move]bool{}
	shifted := map[engine.Shift]bool{}
	f.Moves, f.Shifts = nil, nil
	for n, other := range group {
		f.Severity = max(f.Severity, other.Severity)
		before := len(f.Moves)
		f.Moves, f.Shifts = appendNew(f.Moves, other.Moves, moved), appendNew(f.Shifts, other.Shifts, shifted)
		if n > 0 && len(other.Moves) > 0 {
			f.Fix = joinFixes(f.Fix, other.Fix, len(f.Moves) > before)
		}
		switch line := "also " + other.Message + inDeployment(other, f.Deployment); {
		case other.Message == f.Message && other.Hint != f.Hint && len(other.Moves) > 0 && !seen[other.Deployment]:
			seen[other.Deployment], apart = true, append(apart, other.Deployment)
		case other.Message == f.Message && !seen[other.Deployment]:
			seen[other.Deployment], alike = true, append(alike, other.Deployment)
		case other.Message != f.Message && !seen[other.Message]:
			seen[other.Message], others = true, append(others, line)
		}
	}
	if f.Subject == goneSubject && len(alike) > 0 {
		f.Message = list(append([]string{f.Deployment}, alike...)) + " are gone from the code, so no plan will tell what becomes of their objects"
		f.Hint = "destroy them before you merge, or make sure that other deployments take over their states"
		return f
	}
	f.Details = slices.Clone(f.Details)
	if len(alike) > 0 {
		f.Details = append(f.Details, "the same in "+list(alike))
	}
	if len(apart) > 0 {
		f.Details = append(f.Details, "other moves are needed for "+list(apart)+"; --format json lists them all")
	}
	f.Details = append(f.Details, listed(others, func(line string) string { return line })...)
	// The file says which deployment is meant only if that is named after it or its directory.
	isNamed := func(name string) bool { return strings.HasSuffix(name, "/"+f.Deployment) }
	if ownsFile := path.Dir(f.Range.Filename) == f.Module && (isNamed(f.Module) || isNamed(f.Range.Filename)); !ownsFile || len(alike)+len(apart) > 0 {
		f.Message += inDeployment(f, ".")
	}
	return f
}

func appendNew[T comparable](list, more []T, seen map[T]bool) []T {
	for _, item := range more {
		if !seen[item] {
			seen[item] = true
			list = append(list, item)
		}
	}
	return list
}

// inDeployment names the deployment of a finding, unless that goes without saying.
func inDeployment(f engine.Finding, understood string) string {
	if f.Deployment == understood {
		return ""
	}
	return " (in " + f.Deployment + ")"
}

func joinFixes(a, b *analyzer.Fix, adds bool) *analyzer.Fix {
	if a == nil || b == nil {
		return nil
	}
	joined := &analyzer.Fix{Title: a.Title, Safe: a.Safe && b.Safe, Edits: slices.Clip(a.Edits)}
	for _, e := range b.Edits {
		if adds && !slices.Contains(joined.Edits, e) {
			joined.Edits = append(joined.Edits, e)
		}
	}
	return joined
}
