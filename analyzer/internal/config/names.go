package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfsteady/tfsteady/analyzer"
)

// maxName is the length past which a word is no attempt at a name.
const maxName = 80

// Threshold reads the value of fail_on or --fail-on.
func Threshold(word string) (analyzer.Severity, error) {
	if word == "never" {
		return Never, nil
	}
	if s := severity(word); s != 0 {
		return s, nil
	}
	return 0, Unknown("severity", word, "error", "warning", "note", "never")
}

func severity(word string) analyzer.Severity {
	for s := analyzer.Note; s <= analyzer.Error; s++ {
		if s.String() == word {
			return s
		}
	}
	return 0
}

// Rule returns the rule of that name, or an error that suggests the nearest.
func Rule(rules []*analyzer.Rule, name string) (*analyzer.Rule, error) {
	names := make([]string, len(rules))
	for i, rule := range rules {
		if rule.Name == name {
			return rule, nil
		}
		names[i] = rule.Name
	}
	if near := Nearest(name, names); near != "" {
		return nil, fmt.Errorf("unknown rule %q; did you mean %q?", name, near)
	}
	return nil, fmt.Errorf("unknown rule %.*q; tfsteady rules lists them", maxName, name)
}

// misspelt reports whether a name is so close to a rule's that it cannot be meant for a
// rule of a team's own build.
func misspelt(rules []*analyzer.Rule, name string) bool {
	const maxSlips = 3
	return len(name) > maxName || slices.ContainsFunc(rules, func(rule *analyzer.Rule) bool {
		return levenshtein.Distance(strings.ToLower(name), rule.Name, nil) <= maxSlips
	})
}

// Unknown returns the error for a word that is none of a few valid ones.
func Unknown(kind, word string, valid ...string) error {
	last := len(valid) - 1
	return fmt.Errorf("unknown %s %.*q; use %s or %s", kind, maxName, word, strings.Join(valid[:last], ", "), valid[last])
}

// Nearest returns the name that word is most likely a slip for, or "".
func Nearest(word string, names []string) string {
	if len(word) > maxName {
		return ""
	}
	nearest, least := "", 0
	for _, name := range names {
		distance := levenshtein.Distance(strings.ToLower(word), name, nil)
		plausible := distance <= max(len(word), len(name))/2 || (len(word) > 3 && strings.Contains(name, word))
		if plausible && (nearest == "" || distance < least) {
			nearest, least = name, distance
		}
	}
	return nearest
}
