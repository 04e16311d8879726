package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A differ compares a value of the old side with one of the new, known or not.
type differ struct {
	*comparison
	was, is value.Identifier
	related map[[2]*value.Value]provider.Relation
}

// newDiffer takes the name that each resource or call of a side is compared under. A
// data source is named by what it asks for and where, wherever it stands.
func (c *comparison) newDiffer(was, is func(*eval.Instance) string) *differ {
	d := &differ{comparison: c, related: map[[2]*value.Value]provider.Relation{}}
	d.was.Rename = c.namer(c.before, &d.was, was)
	renamed := c.namer(c.after, &d.is, is)
	d.is.Rename = func(name string) string {
		if i := c.after.root.Instance(name); i != nil && isData(i) && c.readsEdit(i) {
			return "edited " + renamed(name)
		}
		return renamed(name)
	}
	return d
}

func (c *comparison) namer(s *side, ids *value.Identifier, nameOf func(*eval.Instance) string) func(string) string {
	queries := map[*eval.Instance]string{}
	return func(name string) string {
		i := s.root.Instance(name)
		switch {
		case i == nil:
			return name
		case !isData(i):
			return nameOf(i)
		}
		if _, ok := queries[i]; !ok {
			queries[i] = name // ends a cycle of references
			args := s.argumentMap(i)
			c.addPlace(args, i)
			var parts []string
			for path, v := range args {
				if v.Kind() != value.Null {
					parts = append(parts, fmt.Sprint(path, ids.ID(v)))
				}
			}
			slices.Sort(parts)
			queries[i] = i.Address.Last().Type + strings.Join(parts, "")
		}
		return queries[i]
	}
}

// addPlace adds to the arguments of a data source where its provider block has it look. It goes by
// the base's block of that name, since an edit of the block has a doubt of its own.
func (c *comparison) addPlace(args provider.Arguments, data *eval.Instance) {
	p := providerOf(data)
	if p.block != nil && p.in.Call == nil {
		if was := providerIn(c.before.root, strings.TrimSuffix(p.block.Labels[0]+"."+p.alias, "."), p.key); was.block != nil {
			p = was
		}
	}
	regional, private := provider.Looks(strings.TrimPrefix(data.Address.Last().Type, "data."))
	for _, name := range locations {
		isPlace := name == "region" || name == "zone"
		if v := p.argument(name).Value; isWritten(v) && !isWritten(args[name]) && ((isPlace && regional) || (!isPlace && private)) {
			args[name] = sideless(v)
		}
	}
	if role := p.argument("assume_role", "role_arn").Value; isWritten(role) && private {
		args["provider account"] = sideless(role)
		if account := accountOf(role); account != "" {
			args["provider account"] = value.Str(account)
		}
	}
}

// sideless returns a stand-in for a value that comes from other blocks, which either side reads alike.
func sideless(v *value.Value) *value.Value {
	if slices.ContainsFunc(v.Causes(), func(cause value.Cause) bool { return cause.Reason != value.Unset }) {
		return value.Str(fmt.Sprint(new(value.Identifier).ID(v)))
	}
	return v
}

// relatePlanned compares what a state holds with what a plan sees.
func (c *comparison) relatePlanned(was, is *value.Value) provider.Relation {
	switch r := c.renewal(is); {
	case r.sure:
		return provider.Deferred
	case r.source != nil:
		return provider.Unsure
	default:
		return c.byAddress.relate(was, is)
	}
}

func (c *comparison) isCertain(edit Force) bool { return c.certainty(edit) == provider.Different }

func (d *differ) relate(was, is *value.Value) provider.Relation {
	if d.was.ID(was) == d.is.ID(is) {
		return provider.Same
	}
	pair := [2]*value.Value{was, is}
	relation, ok := d.related[pair]
	if !ok {
		relation = provider.Unsure
		d.related[pair] = relation // ends a cycle
		if d.before.root.Spend(4) {
			relation = d.relateUnequal(was, is)
		}
		d.related[pair] = relation
	}
	return relation
}

func (d *differ) relateUnequal(was, is *value.Value) provider.Relation {
	if was.Kind() != value.Unknown && is.Kind() != value.Unknown {
		sameShape := was.IsCollection() && is.IsCollection() && slices.EqualFunc(was.Keys(), is.Keys(), sameText)
		if !sameShape || was.Len() != is.Len() {
			return provider.Different
		}
		return d.relateAll(was.Elems(), is.Elems())
	}
	if isOtherShape(was, is) || isOtherShape(is, was) {
		return provider.Different
	}
	if a, b := d.before.spelledOut(was), d.after.spelledOut(is); a != was || b != is {
		if relation := d.relate(a, b); relation != provider.Unsure {
			return relation
		}
	}
	a, b := d.before.piecesOf(was), d.after.piecesOf(is)
	if len(a) != 1 || len(b) != 1 || a[0].hole != was || b[0].hole != is {
		return d.relateText(a, b)
	}
	oldOp, oldArgs := was.Derivation()
	op, args := is.Derivation()
	if op != "" && op == oldOp && len(args) == len(oldArgs) {
		if (op == "try" || op == "can") && looksUp(is, map[*value.Value]bool{}) {
			return provider.Unsure // a key that was missing may be there now
		}
		if d.picksTheSame(op, oldArgs, args) {
			return provider.Same
		}
		relation := d.relateAll(oldArgs, args)
		if relation == provider.Same || isOneToOne(op) {
			return relation
		}
	}
	return d.relateObjects(was, is)
}

// isOtherShape reports whether one value holds several, and the other is sure not to.
func isOtherShape(collection, other *value.Value) bool {
	return collection.IsCollection() && collection.Len() > 0 && other.Type().IsPrimitiveType()
}

// spelledOut returns what an unknown only passes on, as an id does the argument that it is a
// copy of, or else the value itself.
func (s *side) spelledOut(v *value.Value) *value.Value {
	switch op, args := v.Derivation(); {
	case v.Kind() != value.Unknown:
		return v
	case op == "try" && len(args) == 1:
		return args[0]
	case op == eval.OpConditional && len(args) == 3:
		return cmp.Or(s.unlessNull(args[0], args[1], args[2]), v)
	}
	if picked := s.narrowed(v); picked != v {
		return picked
	}
	i, attribute := s.attributeOf(v)
	if i == nil || attribute != "id" || isCall(i) {
		return v
	}
	typ := strings.TrimPrefix(i.Address.Last().Type, "data.")
	if argument := s.argumentMap(i)[provider.IDArgument(typ)]; argument != nil && argument.Kind() != value.Null {
		return argument
	}
	return v
}

// unlessNull returns x for x == null ? null : x and its like, or nil.
func (s *side) unlessNull(condition, ifNull, otherwise *value.Value) *value.Value {
	op, tested := condition.Derivation()
	if op == "!=" {
		op, ifNull, otherwise = "==", otherwise, ifNull
	}
	if op != "==" || tested[1].Kind() != value.Null || ifNull.Kind() != value.Null || s.unplaced.ID(tested[0]) != s.unplaced.ID(otherwise) {
		return nil
	}
	return otherwise
}

// isOneToOne reports whether a function gives other results for other arguments.
func isOneToOne(op string) bool {
	return slices.Contains([]string{"jsonencode", "yamlencode", "base64encode", "base64gzip", "md5", "sha1", "sha256", "base64sha256"}, op)
}

func (d *differ) relateAll(was, is []*value.Value) provider.Relation {
	all := provider.Same
	for n := range was {
		switch relation := d.relate(was[n], is[n]); relation {
		case provider.Different:
			return relation
		case provider.Unsure:
			all = relation
		default:
		}
	}
	return all
}

// relateObjects knows that two managed objects have two ids.
func (d *differ) relateObjects(was, is *value.Value) provider.Relation {
	old, oldAttribute := d.before.attributeOf(was)
	now, attribute := d.after.attributeOf(is)
	switch {
	case old == nil || now == nil:
		return provider.Unsure
	case provider.AreAliases(now.Address.Last().Type, oldAttribute, attribute) && d.was.Rename(old.Address.String()) == d.is.Rename(now.Address.String()):
		return provider.Same
	case attribute != oldAttribute || !isID(attribute):
		return provider.Unsure
	case old.Expansion.Block.Type != "resource" || now.Expansion.Block.Type != "resource":
		return provider.Unsure
	case old.Address.Last().Type != now.Address.Last().Type || old.Key.IsAny() != now.Key.IsAny():
		return provider.Unsure // as a bucket and its policy, which share an id
	case d.moves.Imports(now.Address):
		return provider.Unsure
	default:
		return provider.Different
	}
}

func isID(attribute string) bool {
	return slices.Contains([]string{"id", "arn", "self_link", "key_id", "zone_id", "principal_id", "object_id"}, attribute)
}

func sameText(a, b *value.Value) bool { return a.Text() == b.Text() }

// A piece of a string is known text, or else a hole.
type piece struct {
	text string
	hole *value.Value
}

// maxPieces bounds the pieces of a string, which doubling makes many of.
const maxPieces = 1000

// piecesOf takes a value apart, so that a string is the same however it is put together.
func (s *side) piecesOf(v *value.Value) []piece {
	var pieces []piece
	var add func(v *value.Value)
	add = func(v *value.Value) {
		parts := v.Parts()
		last := len(pieces) - 1
		switch {
		case parts != nil && last < maxPieces && s.root.Spend(len(parts)):
			for _, part := range parts {
				add(part)
			}
		case !v.IsPrimitive():
			pieces = append(pieces, piece{hole: v})
		case last >= 0 && pieces[last].hole == nil:
			pieces[last].text += v.Text()
		case v.Text() != "":
			pieces = append(pieces, piece{text: v.Text()})
		}
	}
	add(v)
	return pieces
}

// relateText takes off what two strings share at either end, and judges what is left.
func (d *differ) relateText(a, b []piece) provider.Relation {
	isNull := func(p []piece) bool { return len(p) == 1 && p[0].hole != nil && p[0].hole.Kind() == value.Null }
	if isNull(a) || isNull(b) {
		return relateNull(a, b)
	}
	for range 2 {
		var differ bool
		a, b, differ = d.trimShared(a, b)
		if differ {
			return provider.Different
		}
		a, b = reversed(a), reversed(b)
	}
	hasText := func(p []piece) bool { return slices.ContainsFunc(p, func(one piece) bool { return one.hole == nil }) }
	switch {
	case len(a) == 0 && len(b) == 0:
		return provider.Same
	case len(a) == 0 && hasText(b), len(b) == 0 && hasText(a):
		return provider.Different
	case len(a) == 1 && len(b) == 1 && a[0].hole != nil && b[0].hole != nil:
		return d.relate(a[0].hole, b[0].hole)
	default:
		return provider.Unsure
	}
}

// relateNull compares null with a string that is put together, which never is.
func relateNull(a, b []piece) provider.Relation {
	if len(a) > 1 || len(b) > 1 {
		return provider.Different
	}
	return provider.Unsure
}

func (d *differ) trimShared(a, b []piece) (restA, restB []piece, differ bool) {
	a, b = slices.Clone(a), slices.Clone(b)
	for len(a) > 0 && len(b) > 0 {
		switch x, y := a[0], b[0]; {
		case x.hole != nil && y.hole != nil && d.relate(x.hole, y.hole) == provider.Same, x.hole == nil && x == y:
			a, b = a[1:], b[1:]
		case x.hole != nil || y.hole != nil:
			return a, b, false
		case strings.HasPrefix(x.text, y.text):
			a[0].text, b = x.text[len(y.text):], b[1:]
		case strings.HasPrefix(y.text, x.text):
			a, b[0].text = a[1:], y.text[len(x.text):]
		default:
			return a, b, true
		}
	}
	return a, b, false
}

// reversed returns a string back to front, byte by byte.
func reversed(pieces []piece) []piece {
	pieces = slices.Clone(pieces)
	slices.Reverse(pieces)
	for n, p := range pieces {
		text := []byte(p.text)
		slices.Reverse(text)
		pieces[n].text = string(text)
	}
	return pieces
}

func orNull(v *value.Value) *value.Value {
	if v == nil {
		return value.NullOf(cty.DynamicPseudoType)
	}
	return v
}
