package report

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	homePage    = "https://github.com/tfsteady/tfsteady"
	// maxDescription is GitHub's limit on a rule's descriptions.
	maxDescription = 1024
)

// An object is a piece of a SARIF log. The schema, not Go types, checks its shape.
type object = map[string]any

func writeSARIF(out *bytes.Buffer, r *Report) error {
	rules, notices := []object{}, []object{}
	for _, rule := range r.Rules {
		rules = append(rules, sarifRule(rule))
	}
	failures := r.failures()
	for _, text := range failures {
		notices = append(notices, object{"level": "error", "message": sarifMessage(Line(text))})
	}
	for _, n := range r.Notices {
		notices = append(notices, object{"level": "note", "message": sarifMessage(Notice(r.Root, n))})
	}
	return encodeJSON(out, r, r.sarifResult, object{
		"$schema": sarifSchema,
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "tfsteady", "version": r.Version, "informationUri": homePage, "rules": rules}},
			"columnKind":  "unicodeCodePoints",
			"invocations": []object{{"executionSuccessful": len(failures) == 0, "toolExecutionNotifications": notices}},
			"results":     findingsHere,
		}},
	})
}

func sarifRule(rule *analyzer.Rule) object {
	summary, page := Summary(rule), cmp.Or(rule.Doc, rule.Name)
	_, why, _ := strings.Cut(page, "## Why")
	why, _, _ = strings.Cut(strings.TrimSpace(why), "\n\n")
	return object{
		"id":                   rule.Name,
		"shortDescription":     object{"text": shorten(summary, maxDescription)},
		"fullDescription":      object{"text": shorten(strings.Join(strings.Fields(summary+" "+why), " "), maxDescription)},
		"help":                 object{"text": page, "markdown": page},
		"defaultConfiguration": object{"level": rule.Severity.String()},
	}
}

// In a SARIF message, [text](target) is a link and {0} is a placeholder. A rule's page
// is no message object, and viewers show it as it is.
var (
	sarifBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
	sarifBraces   = strings.NewReplacer("{", "{{", "}", "}}")
)

// sarifMessage escapes brackets only where they could make a link, because
// viewers that know no links show the backslashes.
func sarifMessage(text string, links ...string) object {
	if strings.Contains(text, "](") {
		text = sarifBrackets.Replace(text)
	}
	return object{"text": sarifBraces.Replace(text + strings.Join(links, ""))}
}

func (r *Report) sarifResult(f engine.Finding) object {
	location := object{"physicalLocation": r.sarifLocation(f.Range)}
	if f.Address != "" {
		location["logicalLocations"] = []object{{"fullyQualifiedName": f.Address}}
	}
	// GitHub shows no fixes, and a related location only if the message links to it.
	var related []object
	var links []string
	for i, step := range f.Trail {
		note := Line(cmp.Or(step.Note, "see here"))
		related = append(related, object{"id": i + 1, "physicalLocation": r.sarifLocation(step.Range), "message": sarifMessage(note)})
		links = append(links, fmt.Sprintf("\ntrail: [%s](%d)", sarifBrackets.Replace(note), i+1))
	}
	result := object{
		"ruleId":              f.Rule,
		"ruleIndex":           slices.IndexFunc(r.Rules, func(rule *analyzer.Rule) bool { return rule.Name == f.Rule }),
		"level":               f.Severity.String(),
		"message":             sarifMessage(Lines(f.Message+"\nhint: "+f.Hint), links...),
		"locations":           []object{location},
		"partialFingerprints": object{"tfsteady/v1": f.Fingerprint},
	}
	if related != nil {
		result["relatedLocations"] = related
	}
	if fix := r.fix(f); fix != nil {
		result["fixes"] = []object{{"description": sarifMessage(fix.Title), "artifactChanges": r.sarifChanges(f.Fix, fix)}}
	}
	return result
}

func (r *Report) sarifChanges(fix *analyzer.Fix, placed *jsonFix) []object {
	var files []string
	replacements := map[string][]object{}
	for i, e := range placed.Edits {
		name := fix.Edits[i].Range.Filename
		if replacements[name] == nil {
			files = append(files, name)
		}
		replacements[name] = append(replacements[name], object{"deletedRegion": sarifRegion(e.Range), "insertedContent": object{"text": e.Text}})
	}
	var changes []object
	for _, name := range files {
		changes = append(changes, object{"artifactLocation": r.sarifArtifact(name), "replacements": replacements[name]})
	}
	return changes
}

func (r *Report) sarifLocation(at hcl.Range) object {
	return object{"artifactLocation": r.sarifArtifact(at.Filename), "region": sarifRegion(r.span(at))}
}

func (r *Report) sarifArtifact(name string) object {
	uri := (&url.URL{Path: r.realPath(name)}).EscapedPath()
	return object{"uri": strings.ReplaceAll(uri, ":", "%3A")} // a colon could start a scheme
}

// realPath names the file that a code host can show, which a link is not.
func (r *Report) realPath(name string) string {
	if r.FS == nil {
		return r.path(name)
	}
	if r.realPaths[name] == "" {
		r.realPaths[name] = r.path(name)
		if resolved := vfs.Resolve(r.FS, name); vfs.Within(resolved, r.Root) {
			r.realPaths[name] = r.path(resolved)
		}
	}
	return r.realPaths[name]
}

func sarifRegion(s span) object {
	return object{"startLine": s.Start.Line, "startColumn": s.Start.Column, "endLine": s.End.Line, "endColumn": s.End.Column}
}
