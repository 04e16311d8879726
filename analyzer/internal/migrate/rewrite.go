package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// MaxEdits bounds the expressions that are rewritten for one group.
const MaxEdits = 1000

var errTooManyEdits = fmt.Errorf("it is past the limit of %d rewritten expressions", MaxEdits)

// A rewriter collects the edits that give a group its new keys.
type rewriter struct {
	*keying
	source
	edits []analyzer.Edit
	// done holds the ranges whose references need no more attention.
	done []hcl.Range
	// locals names, for each member that needs one, the local value that stands
	// for it as it was.
	locals map[*shape]string
	// inCallers is set if the keys change in the calls that pass the map.
	inCallers bool
}

// rewrite returns the edits for the members and for every reference to them. With
// callers, the keys change in the loops that those pass.
func rewrite(k *keying, callers []callerLoop) ([]analyzer.Edit, error) {
	r := &rewriter{keying: k, source: k.reader().source, locals: map[*shape]string{}, inCallers: callers != nil}
	for _, sh := range k.group {
		r.repetition(sh)
		if err := r.body(sh); err != nil {
			return nil, k.blame(sh, err)
		}
	}
	if err := r.references(); err != nil {
		return nil, err
	}
	if r.inCallers && len(r.locals) > 0 {
		return nil, errors.New("a reference needs the old keys")
	}
	for _, caller := range callers {
		outer := &rewriter{keying: k, source: caller.source}
		outer.rekey(caller.loop)
		r.edits = append(r.edits, outer.edits...)
	}
	for _, sh := range k.group {
		if name := r.locals[sh]; name != "" {
			r.declare(sh, name)
		}
	}
	return r.edits, nil
}

// replace swaps a range for text. A comment that would be lost with it moves to a
// line of its own above the argument that it stood in.
func (r *rewriter) replace(at hcl.Range, text string) {
	if slices.Contains(r.done, at) {
		return // two members share the loop
	}
	r.edits, r.done = append(r.edits, analyzer.Edit{Range: at, Text: text}), append(r.done, at)
	file := r.File(at.Filename)
	if !bytes.ContainsAny(at.SliceBytes(file.Src), "#/") {
		return
	}
	for _, comment := range file.Comments() {
		if words := r.Text(comment.Range); inside(comment.Range, at) && !strings.Contains(text, words) {
			start := lineStart(file.Src, r.argumentAround(at).Start.Byte)
			r.insert(at.Filename, start, indentation(file.Src, start)+words+"\n")
		}
	}
}

func (r *rewriter) insert(file string, offset int, text string) {
	r.edits = append(r.edits, analyzer.Edit{Range: span(file, offset, offset), Text: text})
}

// argumentAround returns the range of the innermost argument that holds at.
func (r *rewriter) argumentAround(at hcl.Range) hcl.Range {
	for _, b := range r.Blocks {
		if inside(at, b.Range) {
			found := b.Range
			eachAttribute(b, func(_ string, expr hclsyntax.Expression) {
				if inside(at, expr.Range()) {
					found = expr.Range()
				}
			})
			return found
		}
	}
	return at
}

func (r *rewriter) isDone(at hcl.Range) bool {
	return slices.ContainsFunc(r.done, func(done hcl.Range) bool { return inside(at, done) })
}

// repetition rewrites the count or for_each of a member.
func (r *rewriter) repetition(sh *shape) {
	switch {
	case sh.counted():
		// The longer name takes its room from the padding, so that the = stays in line.
		name := sh.repeat.NameRange
		padding := len(indentation(r.File(name.Filename).Src, name.End.Byte))
		name.End.Byte += max(0, min(len("for_each")-len("count"), padding-1))
		r.replace(name, "for_each")
		r.replace(sh.repeat.Expr.Range(), r.forEach(sh))
	case sh.leader != nil, r.inCallers:
		r.done = append(r.done, sh.repeat.Expr.Range())
	case sh.form != byLoop:
		r.replace(sh.repeat.Expr.Range(), r.forEach(sh))
	default:
		r.rekey(sh.loop)
	}
}

// rekey gives a loop the new key, and drops its index symbol if that is left unused.
func (r *rewriter) rekey(loop *hclsyntax.ForExpr) {
	r.replace(loop.KeyExpr.Range(), r.key.text(loop.ValVar))
	if loop.KeyVar != "" && !mentions(loop.ValExpr, loop.KeyVar) && !mentions(loop.CondExpr, loop.KeyVar) {
		head := between(loop.OpenRange, loop.OpenRange.End, loop.CollExpr.Range().Start)
		symbol := regexp.MustCompile(`\bfor\s+(` + regexp.QuoteMeta(loop.KeyVar) + `\s*,\s*)`)
		if at := symbol.FindStringSubmatchIndex(r.Text(head)); at != nil {
			r.replace(span(head.Filename, head.Start.Byte+at[2], head.Start.Byte+at[3]), "")
		}
	}
}
