package migrate

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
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
}

// rewrite returns the edits for the members and for every reference to them.
func rewrite(k *keying) ([]analyzer.Edit, error) {
	r := &rewriter{keying: k, source: k.reader().source, locals: map[*shape]string{}}
	for _, sh := range k.group {
		r.repetition(sh)
		if err := r.body(sh); err != nil {
			return nil, k.blame(sh, err)
		}
	}
	if err := r.references(); err != nil {
		return nil, err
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
		r.replace(sh.repeat.NameRange, "for_each")
		r.replace(sh.repeat.Expr.Range(), r.forEach(sh))
	case sh.leader != nil:
		r.done = append(r.done, sh.repeat.Expr.Range())
	case sh.form != byLoop:
		r.replace(sh.repeat.Expr.Range(), r.forEach(sh))
	default:
		loop := sh.loop
		r.replace(loop.KeyExpr.Range(), r.key.text(loop.ValVar))
		if loop.KeyVar != "" && !mentions(loop.ValExpr, loop.KeyVar) && !mentions(loop.CondExpr, loop.KeyVar) {
			head := between(loop.OpenRange, loop.OpenRange.End, loop.CollExpr.Range().Start)
			symbol := regexp.MustCompile(`\bfor\s+(` + regexp.QuoteMeta(loop.KeyVar) + `\s*,\s*)`)
			if at := symbol.FindStringSubmatchIndex(r.Text(head)); at != nil {
				r.replace(span(head.Filename, head.Start.Byte+at[2], head.Start.Byte+at[3]), "")
			}
		}
	}
}

// body replaces each selection by position, and fails if the position has any
// other use.
func (r *rewriter) body(sh *shape) error {
	var triggers hcl.Range
	for _, lifecycle := range sh.block.Nested("lifecycle") {
		if a := lifecycle.Attr("replace_triggered_by"); a != nil {
			triggers = a.SrcRange
		}
	}
	picks := sh.selections()
	if len(r.done)+len(picks) > MaxEdits {
		return errTooManyEdits
	}
	for _, pick := range picks {
		if r.isDone(pick.Expr.Range()) {
			continue
		}
		text, err := r.picked(sh, pick, inside(pick.Expr.Range(), triggers))
		if err != nil {
			return err
		}
		if text != "" {
			r.replace(pick.Expr.Range(), text)
		}
	}
	var err error
	eachAttribute(sh.block, func(name string, expr hclsyntax.Expression) {
		analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
			if err == nil && !r.isDone(inner.Range()) {
				err = r.checkLeftover(sh, cmp.Or(name, "a dynamic block"), inner)
			}
			return err == nil
		})
	})
	return err
}

func (r *rewriter) checkLeftover(sh *shape, argument string, expr hclsyntax.Expression) error {
	if loop, ok := expr.(*hclsyntax.ForExpr); ok && (loop.KeyVar == "each" || loop.ValVar == "each") && sh.counted() {
		return fmt.Errorf("a loop in %s names its symbol each, which would hide each.value: rename it", argument)
	}
	if slices.Contains(sh.positionSymbols(), r.Bind(expr).Target) {
		return fmt.Errorf("%s also feeds %s, which would still change with the position: store that value with each element first", r.brief(expr), argument)
	}
	return nil
}

// picked returns what stands for a selection in the new code, or "" if it is not
// one by position. In replace_triggered_by only each.key is allowed.
func (r *rewriter) picked(sh *shape, pick eval.Selection, keyOnly bool) (string, error) {
	if !r.closed(pick.Collection) {
		return "", nil
	}
	if sh.form == overMap && r.same(pick.Collection, sh.coll) && r.picksKey(sh, pick.Key) {
		return "each.value", nil // m[keys(m)[count.index]]
	}
	if sh.form == overProduct {
		if part := sh.factorPicked(pick); part >= 0 {
			return "each.value[" + strconv.Itoa(part) + "]", nil
		}
	}
	if !sh.isPosition(pick.Key) {
		return "", nil
	}
	list, suffix := r.unsplat(pick.Collection)
	switch other := r.member(r.repeated(list)); {
	case other != nil && other.block == sh.leader && r.repeatsLeader(sh) && !keyOnly:
		return "each.value" + suffix, nil
	case other != nil:
		return other.block.Address() + "[each.key]" + suffix, nil
	case r.repeatsLeader(sh):
	case sh.form == overMap:
		if m, isKeys := r.mapOf(list); m != nil {
			return r.fromMap(sh, m, isKeys, suffix)
		}
	case r.holdsElement(sh) && r.same(pick.Collection, sh.coll):
		return "each.value", nil
	case r.holdsElement(sh) && r.same(list, sh.coll):
		return "each.value" + suffix, nil
	}
	return "", fmt.Errorf("it also reads %s by position, which would still shift: store that value with each element of %s first", r.brief(pick.Collection), sh.name())
}

// holdsElement reports whether each.value is the element at the old position.
func (r *rewriter) holdsElement(sh *shape) bool {
	return sh.keyedByIndex() && (sh.loop == nil || r.text(sh.loop.ValExpr) == sh.loop.ValVar)
}

// picksKey reports whether expr is keys(m)[count.index] for the member's own map.
func (r *rewriter) picksKey(sh *shape, expr hclsyntax.Expression) bool {
	return slices.ContainsFunc(sh.selections(), func(pick eval.Selection) bool {
		if pick.Expr != bare(expr) || !sh.isPosition(pick.Key) {
			return false
		}
		m, isKeys := r.mapOf(pick.Collection)
		return isKeys && r.same(m, sh.coll)
	})
}

// fromMap spells a pick from the keys or values of the member's map, or of one that
// has the same keys.
func (r *rewriter) fromMap(sh *shape, m hclsyntax.Expression, isKeys bool, suffix string) (string, error) {
	var ids value.Identifier
	keys := func(v *value.Value) value.ID { return ids.ID(value.NewTuple(v.Keys())) }
	for _, in := range r.instances {
		if own := in.Value(sh.coll).Value; own.Len() > 0 && keys(own) != keys(in.Value(m).Value) {
			return "", fmt.Errorf("%s does not have the keys of %s, so the two line up only by position", r.brief(m), sh.name())
		}
	}
	switch {
	case isKeys:
		return "each.key", nil
	case r.same(m, sh.coll):
		return "each.value" + suffix, nil
	default:
		return operand(r.source, m) + "[each.key]" + suffix, nil
	}
}
