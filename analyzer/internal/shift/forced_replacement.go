package shift

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

func (r *report) reportReplaced(changes []*plan.Change) {
	places, groups := byPlace(changes, func(change *plan.Change) site { return r.locateForce(ownForce(change.Forces), change.New.Expansion) })
	for n, group := range groups {
		group = gravestFirst(group)
		first, all := group[0], slices.Concat(group, r.following(group))
		f := r.finding(forcedReplacement, places[n], first.New.Expansion)
		f.Severity = severityOf(all...)
		f.Message = forcePhrase(first.Forces) + " replaces " + andMore(first.Addr.String(), len(group))
		inCode := scope.IsConfig(path.Base(f.Range.Filename))
		f.Details = listed(first.Forces, func(force plan.Force) string { return difference(force, inCode) })
		if len(group) > 1 {
			f.Details = append(f.Details, listed(group[1:], func(change *plan.Change) string {
				return fmt.Sprintf("and %s, by its %s", change.Addr, list(argumentsOf(change.Forces)))
			})...)
		}
		f.Details = slices.Concat(f.Details, r.cascade(group), caveats(all))
		f.Trail = append(f.Trail, declaredAt(places[n], first.New.Expansion)...)
		f.Hint, f.Subject = remedyFor(ownForce(first.Forces))+"; or, if the replacement is meant, "+accept(forcedReplacement.Name), subjectOf(group)
		r.add(f)
	}
}

// declaredAt leads from an edit to its block, if it lies elsewhere.
func declaredAt(edit site, x *eval.Expansion) []analyzer.Step {
	if isWithin(edit.at, x.Block.Range) {
		return nil
	}
	return []analyzer.Step{{Range: x.Block.Header, Note: x.Name() + " is declared here"}}
}

// ownForce prefers a difference that does not just follow from another object.
func ownForce(forces []plan.Force) plan.Force {
	return forces[max(slices.IndexFunc(forces, func(force plan.Force) bool { return force.From == nil }), 0)]
}

// locateForce finds the edit that makes an argument differ.
func (r *report) locateForce(force plan.Force, block *eval.Expansion) site {
	if force.Argument == "" {
		return headerInRepo(block)
	}
	was, is := leavesOf(force.Was), leavesOf(force.Is)
	at := r.locate([]eval.Result{force.In.Argument(force.Argument)}, clues{added: beyond(is, was), removed: beyond(was, is)})
	if at.evidence == 0 && force.Is != nil {
		at = r.locate(r.queriesOf(force.Is), clues{})
	}
	x := force.In.Expansion
	if a := x.Block.Attr(force.Argument); a != nil && isEditable(a.SrcRange) {
		// With nothing else to go by, an edit of the argument beats one of what it reads.
		own := site{at: a.Expr.Range()}
		if at.evidence == anyEdit && r.isEdited(eval.Source{Range: own.at, Expr: a.Expr}) {
			return own
		}
		return at.or(own)
	}
	return at.or(headerInRepo(x))
}

// queriesOf returns the arguments of the first few data sources that a value comes from, directly or not.
func (r *report) queriesOf(v *value.Value) []eval.Result {
	const enough = 100
	var queries []eval.Result
	seen := map[*eval.Instance]bool{}
	for n := range enough {
		for _, cause := range v.Causes() {
			i := r.now.Instance(cause.Name)
			if i == nil || seen[i] || i.Expansion.Block.Type != "data" {
				continue
			}
			seen[i] = true
			for _, arg := range i.Arguments() {
				name, _, _ := strings.Cut(arg.Path, ".")
				queries = append(queries, i.Argument(name))
			}
		}
		if n == len(queries) {
			break
		}
		v = queries[n].Value
	}
	return queries
}

// beyond returns the leaves that are left when each of some others takes its like away.
func beyond(leaves, others []*value.Value) []*value.Value {
	leaves = slices.Clone(leaves)
	for _, other := range others {
		if n := slices.IndexFunc(leaves, func(leaf *value.Value) bool { return leaf.Text() == other.Text() }); n >= 0 {
			leaves = slices.Delete(leaves, n, n+1)
		}
	}
	return leaves
}

// leavesOf returns the first few known parts of a value, which an edit may spell out.
func leavesOf(v *value.Value) []*value.Value {
	const enough = 20
	var leaves []*value.Value
	for queue, n := []*value.Value{v}, 0; v != nil && n < len(queue) && n < 10*enough && len(leaves) < enough; n++ {
		_, operands := queue[n].Derivation()
		if queue[n].IsPrimitive() {
			leaves = append(leaves, queue[n])
		}
		queue = slices.Concat(queue, queue[n].Elems()[:min(queue[n].Len(), enough)], operands)
	}
	return leaves
}

func forcePhrase(forces []plan.Force) string {
	switch force := ownForce(forces); {
	case force.Trigger:
		return fmt.Sprintf("changing %s, through replace_triggered_by,", force.In.Address)
	case force.Read != nil:
		return fmt.Sprintf("deferring %s until apply", force.Read.Address)
	default:
		return "changing " + list(argumentsOf(forces))
	}
}

func remedyFor(force plan.Force) string {
	if force.Read != nil && !force.Trigger {
		return "take the value from where it does not wait for " + force.From.Address.String()
	}
	return "keep the deployed value"
}

// plainText matches what is short, and neither a document nor a URL with a password.
var plainText = regexp.MustCompile(`^(?:[^\n@]{0,99}|[^\n:]{1,99})$`)

// difference says how an argument differs. Only short values are worth a line. A provider
// may hold any argument secret, so text from outside the code is shown only for a name or a place.
func difference(force plan.Force, inCode bool) string {
	isShort := func(v *value.Value) bool {
		public := inCode || v.Kind() != value.String || secret.Describes(force.Path)
		return v.IsPrimitive() && v.Printable() && public && plainText.MatchString(v.Text())
	}
	isUnset := func(v *value.Value) bool { return v == nil || v.Kind() == value.Null }
	switch was, is := force.Was, force.Is; {
	case force.Path == "":
		return fmt.Sprintf("%s is replaced", force.In.Address)
	case force.Read != nil && !force.Trigger:
		return fmt.Sprintf("%s comes from %s, which waits for the change to %s and is read only during apply", force.Path, force.Read.Address, force.From.Address)
	case force.From != nil && !force.Trigger:
		return fmt.Sprintf("%s comes from %s, and is not known until apply", force.Path, force.From.Address)
	case isUnset(was) && !isUnset(is) && isShort(is):
		return fmt.Sprintf("%s was not set, and becomes %s", force.Path, show(is))
	case isUnset(is) && !isUnset(was) && isShort(was):
		return fmt.Sprintf("%s was %s, and is no longer set", force.Path, show(was))
	case !isUnset(was) && !isUnset(is) && isShort(was) && isShort(is):
		return fmt.Sprintf("%s was %s, and becomes %s", force.Path, show(was), show(is))
	default:
		return force.Path + " has another value"
	}
}
