package syntax

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// jsonBlocks gives, for each block of the language, the number of labels of the
// blocks that it may hold. JSON does not tell a block from an argument, so a
// provider's nested blocks stay arguments; [analyzer.Block.Nested] reads those too.
var jsonBlocks = map[string]map[string]int{
	"": {
		"resource": 2, "data": 2, "ephemeral": 2, "action": 2, "variable": 1, "output": 1, "module": 1, "provider": 1,
		"check": 1, "locals": 0, "terraform": 0, "moved": 0, "import": 0, "removed": 0,
	},
	"resource":    {"lifecycle": 0, "provisioner": 1, "connection": 0},
	"data":        {"lifecycle": 0},
	"ephemeral":   {"lifecycle": 0},
	"removed":     {"lifecycle": 0, "provisioner": 1, "connection": 0},
	"provisioner": {"connection": 0},
	"lifecycle":   {"precondition": 0, "postcondition": 0},
	"dynamic":     {"content": 0},
	"variable":    {"validation": 0},
	"output":      {"precondition": 0},
	"check":       {"data": 2, "assert": 0},
	"terraform":   {"required_providers": 0, "backend": 1, "cloud": 0, "provider_meta": 1},
}

// jsonReadings lists the arguments whose strings are not templates.
var jsonReadings = map[string]map[string]reading{
	"resource":    {"depends_on": asExpression, "provider": asExpression},
	"data":        {"depends_on": asExpression, "provider": asExpression},
	"ephemeral":   {"depends_on": asExpression, "provider": asExpression},
	"module":      {"depends_on": asExpression, "providers": asExpression, "source": asLiteral, "version": asLiteral},
	"output":      {"depends_on": asExpression, "description": asLiteral},
	"variable":    {"type": asExpression, "default": asLiteral, "description": asLiteral},
	"lifecycle":   {"ignore_changes": asExpression, "replace_triggered_by": asExpression},
	"provisioner": {"when": asExpression, "on_failure": asExpression},
	"dynamic":     {"iterator": asExpression},
	"moved":       {"from": asExpression, "to": asExpression},
	"import":      {"to": asExpression, "provider": asExpression},
	"removed":     {"from": asExpression},
}

// A jsonReader turns a JSON tree into blocks. It keeps its first error.
type jsonReader struct {
	source
	file *File
	// budget holds the limits that the strings of the file share.
	budget measures
	// dynamics are the offsets of the dynamic blocks, in order.
	dynamics []int
	err      *Error
}

func (f *File) parseJSON(values bool) (*analyzer.Block, *Error) {
	r := jsonReader{source: source{f.Name, f.Src}, file: f}
	root, err := r.readJSON()
	if err != nil {
		return nil, err
	}
	r.findDynamics(root)
	top := &analyzer.Block{}
	for _, object := range r.objects(root) {
		if values {
			r.fill(top, object, place{literal: true})
		} else {
			r.fill(top, object, place{blocks: jsonBlocks[""]})
		}
	}
	slices.SortFunc(f.escapedCode, func(a, b span) int { return a.start - b.start })
	return top, cmp.Or(r.err, repeatedArgument(top.Attrs))
}

// A place says how the members of one body are read.
type place struct {
	blocks   map[string]int
	readings map[string]reading
	// literal is set where no string is a template, and dynamic where dynamic blocks may stand.
	literal, dynamic bool
}

func (p place) inside(name string) place {
	inner := place{literal: p.literal || (name == "terraform" && !p.dynamic)}
	if _, builtIn := p.blocks[name]; builtIn || name == "dynamic" {
		inner.blocks, inner.readings = jsonBlocks[name], jsonReadings[name]
	}
	inner.dynamic = p.dynamic || slices.Contains([]string{"resource", "data", "ephemeral", "provider"}, name)
	return inner
}

func (r *jsonReader) fill(b *analyzer.Block, object jsonValue, p place) {
	for _, member := range object.items {
		name := r.text(member.key)
		labels, isBlock := p.blocks[name]
		switch {
		case r.isComment(member):
		case p.dynamic && name == "dynamic":
			r.blocks(b, analyzer.Block{Type: name}, 1, member, p.inside(name))
		case isBlock || (p.dynamic && b.Type != "dynamic" && r.holdsDynamic(member)):
			r.blocks(b, analyzer.Block{Type: name}, labels, member, p.inside(name))
		default:
			how := p.readings[name]
			if p.literal {
				how = asLiteral
			}
			key := member.key.in(r.name)
			b.Attrs = append(b.Attrs, &hclsyntax.Attribute{
				Name: name, Expr: r.value(member, how), NameRange: key, SrcRange: hcl.RangeBetween(key, member.in(r.name)),
			})
		}
	}
}

// blocks adds the blocks under a member, which still lacks some labels.
func (r *jsonReader) blocks(parent *analyzer.Block, outline analyzer.Block, labels int, member jsonValue, p place) {
	for _, object := range r.objects(member) {
		if labels == 0 {
			b := outline
			b.Range, b.Header = span{member.key.start, object.end}.in(r.name), member.key.in(r.name)
			if member.kind == '[' {
				b.Range, b.Header = object.in(r.name), span{object.start, object.start + 1}.in(r.name)
			}
			r.fill(&b, object, p)
			r.err = cmp.Or(r.err, repeatedArgument(b.Attrs))
			adopt(parent, &b)
			continue
		}
		for _, labelled := range object.items {
			if !r.isComment(labelled) {
				inner := outline
				inner.Labels = append(slices.Clip(outline.Labels), r.text(labelled.key))
				r.blocks(parent, inner, labels-1, labelled, p)
			}
		}
	}
}

// objects returns the bodies that a value stands for: itself, or the elements of an array.
func (r *jsonReader) objects(v jsonValue) []jsonValue {
	all := []jsonValue{v}
	if v.kind == '[' || v.kind == 'n' {
		all = v.items
	}
	for _, object := range all {
		if object.kind != '{' {
			f := fault{span: object.span, message: "a JSON object is needed here", hint: "write the block as an object, or several as an array of objects"}
			r.err = cmp.Or(r.err, f.in(r.name, 0))
			return nil
		}
	}
	return all
}

// isComment reports whether a member is a "//" property.
func (r *jsonReader) isComment(member jsonValue) bool {
	return string(r.src[member.key.start:member.key.end]) == `"//"`
}

// holdsDynamic reports whether a value must be a nested block, since a dynamic
// block stands in it.
func (r *jsonReader) holdsDynamic(v jsonValue) bool {
	at, _ := slices.BinarySearch(r.dynamics, v.start)
	return at < len(r.dynamics) && r.dynamics[at] < v.end
}

// findDynamics records where each {"dynamic": {NAME: {"for_each": ...}}} starts.
func (r *jsonReader) findDynamics(v jsonValue) {
	if v.key.end > 0 && r.text(v.key) == "dynamic" && r.reaches(v, 2, "for_each") {
		r.dynamics = append(r.dynamics, v.key.start)
	}
	for _, inner := range v.items {
		r.findDynamics(inner)
	}
}

// reaches reports whether a member of that name lies so many objects deep in v.
func (r *jsonReader) reaches(v jsonValue, depth int, name string) bool {
	return slices.ContainsFunc(v.items, func(inner jsonValue) bool {
		switch {
		case v.kind == '[':
			return inner.kind == '{' && r.reaches(inner, depth, name)
		case depth == 1:
			return r.text(inner.key) == name
		default:
			return r.reaches(inner, depth-1, name)
		}
	})
}

func (r *jsonReader) text(at span) string { return unquote(r.src[at.start:at.end]) }
