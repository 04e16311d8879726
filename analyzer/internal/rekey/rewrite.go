package rekey

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// maxEdits bounds the expressions that are rewritten for one group.
const maxEdits = 1000

// A rewriter collects the edits that give a group its new keys.
type rewriter struct {
	*Keying
	repeat.Source
	edits []analyzer.Edit
	// done holds the ranges whose references need no more attention.
	done []hcl.Range
	// locals names, for each member that needs one, the local value that stands
	// for it as it was.
	locals map[*repeat.Repetition]string
	// tables names the table of slots of each member that needs one, and added holds
	// the new ones by name.
	tables   map[*repeat.Repetition]string
	added    map[string]string
	declares map[analyzer.Edit]string
}

// A Rewrite gives one group its new keys.
type Rewrite struct {
	Edits []analyzer.Edit
	// Locals are the names of the local values that it adds to the module.
	Locals []string
	module *scope.Module
	// declares names the local value of each edit that adds one.
	declares map[analyzer.Edit]string
}

// Rewrite returns the edits for the members and for every reference to them. With
// callers, the keys change in the loops that those pass.
func (k *Keying) Rewrite(callers []CallerLoop) (*Rewrite, error) {
	r := &rewriter{Keying: k, Source: k.Reader().Source, locals: map[*repeat.Repetition]string{}}
	r.tables, r.added, r.declares = map[*repeat.Repetition]string{}, map[string]string{}, map[analyzer.Edit]string{}
	k.Slotted, k.Placed, k.declared, k.inCallers = nil, false, nil, callers != nil
	r.nameLists()
	for _, rep := range k.Group {
		r.repetition(rep)
		if err := r.body(rep); err != nil {
			return nil, k.Blame(rep, err)
		}
	}
	if err := r.references(); err != nil {
		return nil, err
	}
	if r.inCallers && len(r.locals) > 0 {
		return nil, obstacle.New(obstacle.OldKeysNeeded)
	}
	for _, caller := range callers {
		outer := &rewriter{Keying: k, Source: caller.Source}
		outer.rekey(caller.loop)
		r.edits = append(r.edits, outer.edits...)
	}
	for _, rep := range k.Group {
		if name := r.locals[rep]; name != "" {
			r.declare(rep.Block.Range, "", name, r.asBefore(rep))
		}
	}
	return &Rewrite{r.edits, slices.Sorted(maps.Values(r.declares)), r.Module, r.declares}, nil
}

// declare adds a local value below a block. The comment is whole lines.
func (r *rewriter) declare(below hcl.Range, comment, name, value string) {
	e := edit.Below(r.File(below.Filename), below, "locals {\n"+comment+"  "+name+" = "+value+"\n}\n")
	r.edits, r.declares[e] = append(r.edits, e), name
}

// replace swaps a range for text. A comment that would be lost with it moves to a
// line of its own above the argument that it stood in.
func (r *rewriter) replace(at hcl.Range, text string) {
	if slices.Contains(r.done, at) {
		return // two members share the loop
	}
	r.edits, r.done = append(r.edits, analyzer.Edit{Range: at, Text: text}), append(r.done, at)
	file := r.File(at.Filename)
	for _, comment := range file.CommentsIn(at.Start.Byte, at.End.Byte) {
		if words := r.Text(comment); analyzer.Inside(comment, at) && !strings.Contains(text, words) {
			start := edit.LineStart(file.Src, r.argumentAround(at).Start.Byte)
			r.insert(at.Filename, start, edit.Indentation(file.Src, start)+words+"\n")
		}
	}
}

func (r *rewriter) insert(file string, offset int, text string) {
	r.edits = append(r.edits, analyzer.Edit{Range: edit.Span(file, offset, offset), Text: text})
}

// argumentAround returns the range of the innermost argument that holds at.
func (r *rewriter) argumentAround(at hcl.Range) hcl.Range {
	b := blockAround(r.File(at.Filename), at)
	found := b.Range
	syntax.EachAttribute(b, func(_ string, expr hclsyntax.Expression) {
		if analyzer.Inside(at, expr.Range()) {
			found = expr.Range()
		}
	})
	return found
}

func (r *rewriter) isDone(at hcl.Range) bool {
	return slices.ContainsFunc(r.done, func(done hcl.Range) bool { return analyzer.Inside(at, done) })
}

// repetition rewrites the count or for_each of a member.
func (r *rewriter) repetition(rep *repeat.Repetition) {
	switch {
	case rep.Counted():
		// The longer name takes its room from the padding, so that the = stays in line.
		name := rep.Argument.NameRange
		padding := len(edit.Indentation(r.File(name.Filename).Src, name.End.Byte))
		name.End.Byte += max(0, min(len("for_each")-len("count"), padding-1))
		r.replace(name, "for_each")
		r.replace(rep.Argument.Expr.Range(), r.forEach(rep))
	case rep.Leader != nil, r.inCallers:
		r.done = append(r.done, rep.Argument.Expr.Range())
	case rep.Form != repeat.Loop:
		r.replace(rep.Argument.Expr.Range(), r.forEach(rep))
	case r.lists != nil:
		r.replace(rep.Loop.Range(), r.lists.asMap())
	default:
		r.rekey(rep.Loop)
	}
}

// rekey gives a loop the new key, and drops its index symbol if that is left unused.
func (r *rewriter) rekey(loop *hclsyntax.ForExpr) {
	r.replace(loop.KeyExpr.Range(), r.Key.text(loop.ValVar))
	if loop.KeyVar != "" && !analyzer.Mentions(loop.ValExpr, loop.KeyVar) && !analyzer.Mentions(loop.CondExpr, loop.KeyVar) {
		r.dropIndex(loop)
	}
}

func (r *rewriter) dropIndex(loop *hclsyntax.ForExpr) {
	head := between(loop.OpenRange, loop.OpenRange.End, loop.CollExpr.Range().Start)
	symbol := regexp.MustCompile(`\bfor\s+(` + regexp.QuoteMeta(loop.KeyVar) + `\s*,\s*)`)
	if at := symbol.FindStringSubmatchIndex(r.Text(head)); at != nil {
		r.replace(edit.Span(head.Filename, head.Start.Byte+at[2], head.Start.Byte+at[3]), "")
	}
}

// between returns a range in the same file as r.
func between(r hcl.Range, start, end hcl.Pos) hcl.Range {
	return hcl.Range{Filename: r.Filename, Start: start, End: end}
}
