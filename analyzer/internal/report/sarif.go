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

// An object is a piece of a log that is written once. The schema checks its shape.
type object = map[string]any

type sarifResult struct {
	Fixes        []object        `json:"fixes,omitempty"`
	Level        string          `json:"level"`
	Locations    []sarifLocation `json:"locations"`
	Message      sarifText       `json:"message"`
	Fingerprints struct {
		V1 string `json:"tfsteady/v1"`
	} `json:"partialFingerprints"`
	Related   []sarifLocation `json:"relatedLocations,omitempty"`
	RuleID    string          `json:"ruleId"`
	RuleIndex int             `json:"ruleIndex"`
}

type sarifLocation struct {
	ID       int         `json:"id,omitempty"`
	Logical  []sarifName `json:"logicalLocations,omitempty"`
	Message  sarifText   `json:"message,omitzero"`
	Physical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	EndColumn   int `json:"endColumn"`
	EndLine     int `json:"endLine"`
	StartColumn int `json:"startColumn"`
	StartLine   int `json:"startLine"`
}

type (
	sarifText struct {
		Text string `json:"text"`
	}
	sarifName struct {
		Name string `json:"fullyQualifiedName"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
)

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
func sarifMessage(text string, links ...string) sarifText {
	if strings.Contains(text, "](") {
		text = sarifBrackets.Replace(text)
	}
	return sarifText{sarifBraces.Replace(text + strings.Join(links, ""))}
}

func (r *Report) sarifResult(f engine.Finding) sarifResult {
	result := sarifResult{
		RuleID: f.Rule, RuleIndex: slices.IndexFunc(r.Rules, func(rule *analyzer.Rule) bool { return rule.Name == f.Rule }),
		Level: f.Severity.String(), Locations: []sarifLocation{r.sarifLocation(f.Range)},
	}
	result.Fingerprints.V1 = f.Fingerprint
	if f.Address != "" {
		result.Locations[0].Logical = []sarifName{{f.Address}}
	}
	// GitHub shows no fixes, and a related location only if the message links to it.
	var links []string
	for i, step := range f.Trail {
		note, related := Line(cmp.Or(step.Note, "see here")), r.sarifLocation(step.Range)
		related.ID, related.Message = i+1, sarifMessage(note)
		result.Related = append(result.Related, related)
		links = append(links, fmt.Sprintf("\ntrail: [%s](%d)", sarifBrackets.Replace(note), i+1))
	}
	result.Message = sarifMessage(Lines(f.Message+"\nhint: "+f.Hint), links...)
	if fix := r.fix(f); fix != nil {
		result.Fixes = []object{{"description": sarifMessage(fix.Title), "artifactChanges": r.sarifChanges(f.Fix, fix)}}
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
		replacements[name] = append(replacements[name], object{"deletedRegion": regionOf(e.Range), "insertedContent": object{"text": e.Text}})
	}
	var changes []object
	for _, name := range files {
		changes = append(changes, object{"artifactLocation": r.sarifArtifact(name), "replacements": replacements[name]})
	}
	return changes
}

func (r *Report) sarifLocation(at hcl.Range) (location sarifLocation) {
	location.Physical.Artifact, location.Physical.Region = r.sarifArtifact(at.Filename), regionOf(r.span(at))
	return location
}

func (r *Report) sarifArtifact(name string) sarifArtifact {
	uri := (&url.URL{Path: r.realPath(name)}).EscapedPath()
	return sarifArtifact{strings.ReplaceAll(uri, ":", "%3A")} // a colon could start a scheme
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

func regionOf(s span) sarifRegion {
	return sarifRegion{StartLine: s.Start.Line, StartColumn: s.Start.Column, EndLine: s.End.Line, EndColumn: s.End.Column}
}
