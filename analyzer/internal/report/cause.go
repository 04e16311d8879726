package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// maxOthers is how many further places of one cause are listed.
const maxOthers = 10

// A cause is what people see as one finding: the first that it gives, and the others.
type cause struct {
	*engine.Finding
	others []*engine.Finding
	// sameHint is an earlier finding with the same long hint, or nil.
	sameHint *engine.Finding
}

type causeKey struct {
	rule     string
	severity analyzer.Severity
	at       hcl.Range
	// text tells apart the faults of one place.
	text string
	// varies is set where each finding has something of its own to say.
	varies bool
}

func causeOf(f *engine.Finding) causeKey {
	key := causeKey{rule: f.Rule, severity: f.Severity}
	switch base := path.Base(f.Range.Filename); {
	case f.Deployment != "": // one edit is one finding already
		key.at, key.text = f.Range, f.Message
	case f.InCaller(): // a fault in a module, through any of its callers
		key.at = f.Below[0]
	case !scope.IsConfig(base) && !scope.IsValues(base): // a template, whoever renders it
		key.at.Filename, key.varies = f.Range.Filename, true
	case len(f.Trail) > 0: // a value, wherever it goes
		key.at = f.Trail[0].Range
	default:
		key.at, key.text, key.varies = f.Header, f.Hint, true
	}
	return key
}

// causes groups the findings, in the order of the first of each group.
func (r *Report) causes() []cause {
	const longHint = 6
	var all []cause
	index, hints := map[causeKey]int{}, map[string]*engine.Finding{}
	for i := range r.Findings {
		f := &r.Findings[i]
		key := causeOf(f)
		if n, seen := index[key]; seen {
			all[n].others = append(all[n].others, f)
			continue
		}
		index[key] = len(all)
		all = append(all, cause{Finding: f, sameHint: hints[f.Hint]})
		if hints[f.Hint] == nil && !r.isBrief(f) && strings.Count(f.Hint, "\n") >= longHint {
			hints[f.Hint] = f
		}
	}
	return all
}

// isBrief reports whether a finding gets no more than its message.
func (r *Report) isBrief(f *engine.Finding) bool {
	return f.Severity == analyzer.Note && (r.Fails == nil || !r.Fails(*f))
}

// hint returns the lines of a cause's hint.
func (r *Report) hint(c cause) []string {
	if c.sameHint != nil {
		return []string{"as for " + r.place(c.sameHint.Range) + " above"}
	}
	return strings.Split(strings.TrimRight(strings.ReplaceAll(c.Hint, "\r\n", "\n"), "\n"), "\n")
}

// others returns a line for each of the first other places of a cause. It has the
// message only where that may say more than the address.
func (r *Report) others(c cause) []string {
	varies := causeOf(c.Finding).varies
	var lines []string
	for i, f := range c.others {
		if len(lines) == maxOthers {
			return append(slices.Compact(lines), fmt.Sprintf("%d more places; --format compact lists them all", len(c.others)-i))
		}
		what := f.Address
		if (varies || f.Label != c.Label || blockType(f) != blockType(c.Finding)) && f.Message != c.Message {
			what = f.Message
		}
		lines = append(lines, strings.TrimSpace(r.place(f.Range)+"  "+what))
	}
	return slices.Compact(lines)
}

// blockType returns the type of a finding's resource. One cause may do other things to another type.
func blockType(f *engine.Finding) string {
	if addr, ok := addrs.Parse(f.Address); ok {
		return addr.Last().Type
	}
	return ""
}
