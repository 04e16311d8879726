// Package baseline gives findings an identity that outlasts edits, and hides
// those that were there before: recorded in a file, or present in a git revision.
package baseline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// An Identity computes fingerprints. Users keep them in baselines and code hosts
// track alerts by them, so what goes into one changes only with [version].
type Identity struct {
	// Root is the directory that paths are taken from.
	Root string
	// Rules give the default severities.
	Rules []*analyzer.Rule
}

// Stamp sets the Fingerprint of every finding. It must see all of a module's
// findings, since those that are otherwise alike are numbered.
func (id Identity) Stamp(r *engine.Result) {
	for i, fingerprint := range id.fingerprints(r, nil) {
		r.Findings[i].Fingerprint = fingerprint
	}
}

// fingerprints uses the name in was for each file or directory that has one.
func (id Identity) fingerprints(r *engine.Result, was map[string]string) []string {
	relative := map[string]string{}
	rel := func(name string) string {
		if relative[name] == "" {
			relative[name] = vfs.Rel(id.Root, cmp.Or(was[name], name))
		}
		return relative[name]
	}
	all, seen := make([]string, len(r.Findings)), map[string]int{}
	for i, f := range r.Findings {
		// A block may move between its module's files.
		file := ""
		if f.Address == "" || !scope.IsConfig(path.Base(f.Range.Filename)) {
			file = rel(f.Range.Filename)
		}
		key := strings.Join([]string{f.Rule, rel(f.Module), f.Address, file, id.subject(f, r.Sources[f.Range.Filename])}, "\x00")
		sum := sha256.Sum256([]byte(key + "\x00" + strconv.Itoa(seen[key])))
		seen[key]++
		all[i] = hex.EncodeToString(sum[:16])
	}
	return all
}

var commentText = regexp.MustCompile(`(?m)(^|\s)(#|//).*`)

// subject tells apart the findings of one rule in one block. An error is about
// one expression, so another wrong expression is another finding. A lesser finding
// is about a block's design, and a caller's is placed on a whole argument: both
// stay the same finding while that code is edited.
func (id Identity) subject(f engine.Finding, src []byte) string {
	isError := slices.ContainsFunc(id.Rules, func(r *analyzer.Rule) bool { return r.Name == f.Rule && r.Severity == analyzer.Error })
	switch {
	case len(f.Shifts) > 0:
		return fmt.Sprint(f.Shifts)
	case f.Subject != "":
		return f.Subject
	case scope.IsValues(path.Base(f.Range.Filename)), f.InCaller(), !isError && f.Address != "":
		return ""
	}
	text := f.Range.SliceBytes(src)
	if f.Address != "" && bytes.ContainsAny(text, "#/") {
		text = commentText.ReplaceAll(text, nil)
	}
	words := bytes.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	return string(bytes.Join(words, []byte(" ")))
}
