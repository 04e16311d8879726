// Package shell writes the commands that messages ask a user to run.
package shell

import (
	"regexp"
	"strings"
)

// A leading tilde would be expanded; one inside a word, as in HEAD~1, is not.
var plain = regexp.MustCompile(`^[\w./:=,@+-][\w./:=,@+~-]*$`)

// Quote returns text as one word of a POSIX shell.
func Quote(text string) string {
	if plain.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
