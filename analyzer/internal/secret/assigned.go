package secret

import (
	"regexp"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

var (
	// assignment matches a name, and the start of the text that is given to it.
	assignment = regexp.MustCompile(`([\w.-]+)\\?["']?[ \t]*(=|:[ \t]|:=|:)[ \t]*(\\?["'])?([^\s"',;]+)`)
	// namedValue matches a name and the start of a fixed value beside it, as in a container's environment.
	namedValue = regexp.MustCompile(`(?i)\bname\\?["']?\s*[:=]\s*\\?["']?([\w.-]+)\\?["']?,?\s*\\?["']?value\\?["']?\s*:\s*\\?["']?[^\s$%{"'\\]`)
	// credential matches text that is one by its form: a header of HTTP, or the address of a webhook.
	credential = regexp.MustCompile(`Authorization: *\w+ +[^\s$%{"'\\]|hooks\.slack\.com/services/\w`)
)

// Assigned reports whether text gives a fixed value to a password-like name, as a
// script, a data file or a file that does not parse may. In configuration, a value
// without quotes is a reference unless the sign follows the name at once, as in a heredoc.
func Assigned(text string, isConfig bool) bool {
	if holdsCredential(text) {
		return true
	}
	if !mayBeSecret(text) {
		return false
	}
	if besideName(text) {
		return true
	}
	for rest := text; ; {
		at := assignment.FindStringSubmatchIndex(rest)
		if at == nil {
			return false
		}
		name, given, isQuoted := rest[at[2]:at[3]], rest[at[8]:at[9]], at[6] >= 0
		sign, isSpaced := rest[at[4]:at[5]], rest[at[4]-1] == ' '
		isReference := strings.IndexAny(given, "$%[{(`<=") == 0 || (!isQuoted && (sign == ":" || (isConfig && isSpaced)))
		isSwitch := strings.EqualFold(given, "true") || strings.EqualFold(given, "false")
		if Name(name) && !isListOfNames(name) && !isReference && !isSwitch {
			return true
		}
		rest = rest[at[5]:]
	}
}

func holdsCredential(text string) bool {
	return (strings.Contains(text, "Authorization:") || strings.Contains(text, "hooks.")) && credential.MatchString(text)
}

// maxKey is the length of the longest string that might be made a key.
const maxKey = 200

// markAssigned leaves a document alone: once it is decoded, only some of its fields are secret.
func markAssigned(v *value.Value) *value.Value {
	if v.Kind() != value.String || len(v.Text()) > maxKey {
		return v
	}
	if text := v.Text(); !strings.ContainsAny(text, "\n{") && (holdsCredential(text) || (strings.Contains(text, "=") && Assigned(text, false))) {
		return v.Concealed()
	}
	return v
}

// besideName reports whether text has a fixed value after a password-like name.
func besideName(text string) bool {
	for _, match := range namedValue.FindAllStringSubmatch(text, -1) {
		if Name(match[1]) {
			return true
		}
	}
	return false
}

// quotesAssigned reports whether a string in a message may be [Assigned].
func quotesAssigned(text string) bool {
	inside := false
	for part := range strings.SplitSeq(text, `"`) {
		if inside && (strings.HasSuffix(part, `\`) || Assigned(part, false)) {
			return true
		}
		inside = !inside
	}
	return false
}
