package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// A positioning says how a block's instances depend on positions. A greater value
// is more specific, and a block is reported only for its greatest.
type positioning int

const (
	byName positioning = iota
	countOverListed
	countOverSorted
	keyedByIndex
	inProduct
)

// An identity is what identifies the instances of one resource or module call.
type identity struct {
	pass  *analyzer.Pass
	block *analyzer.Block
	how   positioning
	// cause is the Pick under count, or the Position under for_each, and order is
	// what decides the order of its collection.
	cause, order analyzer.Source
	survey       *survey
}

// positional returns the blocks of the module whose most specific positioning is how.
func positional(pass *analyzer.Pass, how positioning) []identity {
	var found []identity
	shared := &survey{}
	for _, b := range pass.Module.Blocks {
		if !mayHave(pass, b, how) {
			continue
		}
		ids := identities(pass, b)
		if len(ids) == 0 || ids[0].how != how {
			continue
		}
		// Among equals, the collection that is counted is the one to key by.
		id := ids[max(0, slices.IndexFunc(ids, identity.isCounted))]
		id.survey = shared
		found = append(found, id)
	}
	return found
}

// mayHave is a cheap test that rules most blocks out.
func mayHave(pass *analyzer.Pass, b *analyzer.Block, how positioning) bool {
	count, forEach := b.Attr("count"), b.Attr("for_each")
	switch {
	case forEach != nil:
		return how >= keyedByIndex
	case count == nil || how == keyedByIndex:
		return false
	case how == countOverListed && pass.Prefix != "":
		// A module that takes the length itself has been given this finding, or a graver one.
		return !slices.ContainsFunc(pass.Flow(count.Expr).Uses(analyzer.Length), func(s analyzer.Source) bool { return s.In == pass })
	default:
		return true
	}
}

// identities returns the causes of a block's most specific positioning.
func identities(pass *analyzer.Pass, b *analyzer.Block) []identity {
	var ids []identity
	for _, cause := range positions(pass, b) {
		if cause.Kind == analyzer.Position && cause.Block != nil {
			continue // the key is another block's, and mending that one mends this
		}
		for _, order := range cause.Of.Order() {
			how := classify(cause, order)
			if order.Block != nil || len(ids) > 0 && how < ids[0].how {
				continue // likewise the order
			}
			if len(ids) > 0 && how > ids[0].how {
				ids = nil
			}
			ids = append(ids, identity{pass: pass, block: b, how: how, cause: cause, order: order})
		}
	}
	return ids
}

// positions returns the picks or key positions that tell a block's instances apart.
func positions(pass *analyzer.Pass, b *analyzer.Block) []analyzer.Source {
	if b.Type != "resource" && b.Type != "module" {
		return nil // a data source is simply read again
	}
	if forEach := b.Attr("for_each"); forEach != nil {
		return pass.Flow(forEach.Expr).Key().Uses(analyzer.Position)
	}
	return pass.Picks(b)
}

// isCounted reports whether the cause is a pick from the collection whose length
// is the count.
func (id identity) isCounted() bool {
	if id.cause.Kind != analyzer.Pick {
		return false
	}
	return slices.ContainsFunc(id.pass.Flow(id.block.Attr("count").Expr).Uses(analyzer.Length), func(length analyzer.Source) bool {
		counted := hint.Quote(length.In, query.CallTo(length.Expr, "length").Args[0])
		return query.Holds(pickedFrom(id.cause), func(e hclsyntax.Expression) bool { return id.pass.Text(e.Range()) == counted })
	})
}

func classify(cause, order analyzer.Source) positioning {
	switch {
	case order.Kind == analyzer.Product:
		return inProduct
	case cause.Kind == analyzer.Position:
		return keyedByIndex
	case order.Kind == analyzer.Keys || order.Kind == analyzer.Set || order.Kind == analyzer.Sorted:
		return countOverSorted
	default:
		return countOverListed
	}
}

// report reports the block. The message continues from its address.
func (id identity) report(message string) {
	f := analyzer.Finding{Block: id.block, Message: id.pass.Address(id.block) + " " + message}
	f.Hint = "key the instances by name, and give each existing one a moved block" // until it is resolved
	trail := id.order.Trail
	if id.cause.Kind == analyzer.Pick {
		f.Range = pickedFrom(id.cause).Range()
	} else {
		f.Range = id.keyRange()
		trail = slices.Concat(trail, id.cause.Trail)
	}
	for _, step := range trail {
		switch {
		case step.Range == f.Range:
			if f.Label == "" {
				f.Label = step.Note
			}
		case len(f.Trail) > 0 && f.Trail[len(f.Trail)-1].Range == step.Range:
			continue
		}
		f.Trail = append(f.Trail, step)
	}
	f.Trail = append(f.Trail, id.survey.followersOf(id.pass, id.block)...)
	f.Resolve = func(f *analyzer.Finding) {
		rewrite := id.pass.Rekey(id.block)
		f.Hint, f.Suggestion = rewrite.Hint, rewrite.Suggestion
		if rewrite.InCaller {
			f.HintIn = id.pass.Caller
		}
	}
	id.pass.Report(f)
}

// keyRange is the key that holds the position if the block spells it out, and
// else its for_each.
func (id identity) keyRange() hcl.Range {
	forEach := id.block.Attr("for_each").Expr.Range()
	if loop, ok := id.survey.keyLoop(id.cause); ok && query.Inside(loop.KeyExpr.Range(), forEach) {
		return loop.KeyExpr.Range()
	}
	return forEach
}

// collection names the collection that the positions are in, for a message.
func (id identity) collection() string {
	if id.cause.Kind == analyzer.Pick {
		return hint.Brief(id.pass, pickedFrom(id.cause))
	}
	return hint.Brief(id.cause.In, numbered(id.cause))
}

// pickedFrom returns the expression of the collection that a Pick selects from.
func pickedFrom(pick analyzer.Source) hclsyntax.Expression {
	from, _ := query.Selection(pick.Expr)
	return from
}

// numbered returns the expression of the list that a Position is in.
func numbered(position analyzer.Source) hclsyntax.Expression {
	if call := query.CallTo(position.Expr, "index"); call != nil {
		return call.Args[0]
	}
	if call := query.CallTo(position.Expr, "range"); call != nil {
		for _, length := range position.In.Flow(call.Args[min(1, len(call.Args)-1)]).Uses(analyzer.Length) {
			if counted := query.CallTo(length.Expr, "length"); counted != nil && length.In == position.In {
				return counted.Args[0]
			}
		}
	}
	return position.Expr
}
