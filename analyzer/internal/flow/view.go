package flow

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A view shows a value to rules.
type view struct {
	a *Analysis
	v value
}

func (w view) Shape() analyzer.Shape           { return w.v.shape }
func (w view) Order() []analyzer.Source        { return w.a.export(w.v.order()) }
func (w view) Is() []analyzer.Source           { return w.a.export(w.v.maybe()) }
func (w view) Key() analyzer.Flow              { return view{w.a, w.a.keyOf(w.v)} }
func (w view) Elem() analyzer.Flow             { return view{w.a, w.v.elem().marked(passed)} }
func (w view) Field(name string) analyzer.Flow { return view{w.a, w.v.field(name)} }
func (w view) Fields() []string                { return slices.Clone(w.v.names) }
func (w view) Complete() bool                  { return !w.v.partial }

func (w view) Uses(kinds ...analyzer.Kind) []analyzer.Source {
	if len(kinds) == 0 {
		return w.a.export(usesOf(w.v))
	}
	return w.a.export(gather(nil, w.v.ownUsesOf(kinds...), w.v.way))
}

func (a *Analysis) export(sources []source) []analyzer.Source {
	if len(sources) == 0 {
		return nil
	}
	all := make([]analyzer.Source, 0, len(sources))
	var scratch [maxTrail]analyzer.Step
	for _, s := range sources {
		if s.kind == sized || (s.kind == analyzer.Volatile && s.marks&dormant != 0) {
			continue
		}
		out := analyzer.Source{
			Kind: s.kind, Expr: s.expr, In: a.Pass(s.frame), Of: view{a, s.of},
			Block: s.block, Attr: s.attr, Value: s.lit,
			Guarded:     s.marks&guarded != 0,
			Dormant:     s.marks&dormant != 0 && s.kind == analyzer.Ref && s.block.Type == "data",
			PerInstance: s.kind == analyzer.Position && s.marks&(perInstance|inner) == perInstance,
			Trail:       append([]analyzer.Step(nil), s.wholeWay().trail.appendTo(scratch[:0])...),
		}
		if s.of.node == nil {
			out.Of = view{a, a.nothing()}
		}
		if s.leader != nil && s.kind <= analyzer.Position {
			out.Block, out.In = s.leader.block, a.Pass(s.leader.frame)
		}
		all = append(all, out)
	}
	return all
}
