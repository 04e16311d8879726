package flow

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
)

// join returns a value that may be any of the alternatives.
func (a *Analysis) join(alternatives ...value) value {
	alts := make([]value, 0, len(alternatives))
	for _, v := range alternatives {
		if v.shape != analyzer.ShapeNull || len(v.ownUses()) > 0 || v.partial {
			alts = append(alts, v)
		}
	}
	switch len(alts) {
	case 0:
		return a.null()
	case 1:
		return alts[0]
	}

	n := node{
		shape: commonShape(alts), alts: alts, parts: alts,
		orderFn: func() []source { return orderOfAll(alts) },
		keyFn:   func() value { return a.joinParts(alts, value.mapKey) },
		elemFn:  func() value { return a.joinParts(alts, value.elem) },
		fieldFn: func(name string) value {
			return a.joinParts(alts, func(v value) value { return v.field(name) })
		},
	}
	for _, v := range alts {
		n.is = gather(n.is, v.is, v.way)
		n.partial = n.partial || v.partial
		n.looped = n.looped || v.looped
		n.text = n.text || v.text
	}
	n.partial = n.partial || len(n.is) >= maxPlainSources
	n.names = namesOfAll(alts)
	return a.make(n)
}

func (a *Analysis) joinParts(values []value, part func(value) value) value {
	parts := make([]value, len(values))
	for i, v := range values {
		parts[i] = part(v)
	}
	return a.join(parts...)
}

// commonShape is the shape that all the values have. [] and {} take the shape of
// the others, but prove nothing about one that is unknown.
func commonShape(values []value) analyzer.Shape {
	shape := analyzer.ShapeNull
	for _, v := range values {
		switch {
		case v.shape == analyzer.ShapeNull || v.empty():
		case shape == analyzer.ShapeNull:
			shape = v.shape
		case shape != v.shape:
			return analyzer.ShapeUnknown
		}
	}
	if i := slices.IndexFunc(values, value.empty); i >= 0 && shape == analyzer.ShapeNull {
		return values[i].shape
	}
	return shape
}

func orderOfAll(values []value) []source {
	var all []source
	for _, v := range values {
		all = gather(all, v.ownOrder(), v.way)
	}
	return all
}

// maxNames bounds the fields that a joined or merged value knows by name.
const maxNames = 1000

func namesOfAll(values []value) []string {
	var all []string
	for _, v := range values {
		if len(all) < maxNames {
			all = append(all, v.names[:min(len(v.names), maxNames)]...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
