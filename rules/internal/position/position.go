// Package position finds the blocks whose instances are told apart by position, for the
// four rules about count and for_each.
package position

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// A Kind says how a block's instances depend on positions. A greater value
// is more specific, and a block is reported only for its greatest.
type Kind int

// The kinds.
const (
	CountOverList Kind = iota
	CountOverSorted
	KeyedByIndex
	InProduct
)

// An Identity is what identifies the instances of one resource or module call.
type Identity struct {
	pass  *analyzer.Pass
	block *analyzer.Block
	how   Kind
	// Cause is the Pick under count, or the Position under for_each, and Order is
	// what decides the order of its collection.
	Cause, Order analyzer.Source
	survey       *survey
}

// Find returns the blocks of the module whose most specific kind is how.
func Find(pass *analyzer.Pass, how Kind) []Identity {
	var found []Identity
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
		id := ids[max(0, slices.IndexFunc(ids, Identity.isCounted))]
		id.survey = shared
		found = append(found, id)
	}
	return found
}

// mayHave is a cheap test that rules most blocks out.
func mayHave(pass *analyzer.Pass, b *analyzer.Block, how Kind) bool {
	if !b.HoldsObjects() {
		return false
	}
	count, forEach := b.Attr("count"), b.Attr("for_each")
	switch {
	case forEach != nil:
		return how >= KeyedByIndex
	case count == nil || how == KeyedByIndex:
		return false
	case how == CountOverList && pass.Prefix != "":
		// A module that takes the length itself has been given this finding, or a graver one.
		return picks(b) && !slices.ContainsFunc(pass.Flow(count.Expr).Uses(analyzer.Length), func(s analyzer.Source) bool { return s.In == pass })
	default:
		return true
	}
}

// picks reports whether a block reads count.index.
func picks(b *analyzer.Block) bool {
	return b.Holds(func(expr hclsyntax.Expression) bool { return query.StartsWith(expr, "count") })
}

// identities returns the causes of a block's most specific kind.
func identities(pass *analyzer.Pass, b *analyzer.Block) []Identity {
	var ids []Identity
	for _, cause := range Sources(pass, b) {
		if cause.Kind == analyzer.Position && cause.Block != nil {
			continue // the key is another block's, and mending that one mends this
		}
		for _, order := range cause.Of.Order() {
			how := classify(cause, order)
			if order.Block != nil || (len(ids) > 0 && how < ids[0].how) {
				continue // likewise the order
			}
			if len(ids) > 0 && how > ids[0].how {
				ids = nil
			}
			ids = append(ids, Identity{pass: pass, block: b, how: how, Cause: cause, Order: order})
		}
	}
	return ids
}

// Sources returns the picks or key positions that tell a block's instances apart.
func Sources(pass *analyzer.Pass, b *analyzer.Block) []analyzer.Source {
	if !b.HoldsObjects() {
		return nil // a data source is simply read again
	}
	if forEach := b.Attr("for_each"); forEach != nil {
		return pass.Flow(forEach.Expr).Key().Uses(analyzer.Position)
	}
	return pass.Picks(b)
}

// isCounted reports whether the cause is a pick from the collection whose length
// is the count.
func (id Identity) isCounted() bool {
	if id.Cause.Kind != analyzer.Pick {
		return false
	}
	return slices.ContainsFunc(id.pass.Flow(id.block.Attr("count").Expr).Uses(analyzer.Length), func(length analyzer.Source) bool {
		counted := hint.Quote(length.In, query.CallTo(length.Expr, "length").Args[0])
		return analyzer.Holds(pickedFrom(id.Cause), func(e hclsyntax.Expression) bool { return id.pass.Text(e.Range()) == counted })
	})
}

func classify(cause, order analyzer.Source) Kind {
	switch {
	case order.Kind == analyzer.Product:
		return InProduct
	case cause.Kind == analyzer.Position:
		return KeyedByIndex
	case order.Kind == analyzer.Keys || order.Kind == analyzer.Set || order.Kind == analyzer.Sorted:
		return CountOverSorted
	default:
		return CountOverList
	}
}

// Report reports the block. The message continues from its address.
func (id Identity) Report(message string) {
	f := analyzer.Finding{Block: id.block, Message: id.pass.Address(id.block) + " " + message}
	f.Hint = "key the instances by name, and give each existing one a moved block" // until it is resolved
	trail := id.Order.Trail
	if id.Cause.Kind == analyzer.Pick {
		f.Range = pickedFrom(id.Cause).Range()
	} else {
		f.Range = id.keyRange()
		trail = slices.Concat(trail, id.Cause.Trail)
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
func (id Identity) keyRange() hcl.Range {
	forEach := id.block.Attr("for_each").Expr.Range()
	if loop, ok := id.survey.keyLoop(id.Cause); ok && analyzer.Inside(loop.KeyExpr.Range(), forEach) {
		return loop.KeyExpr.Range()
	}
	return forEach
}

// Collection names the collection that the positions are in, for a message.
func (id Identity) Collection() string {
	if id.Cause.Kind == analyzer.Pick {
		return hint.Brief(id.pass, pickedFrom(id.Cause))
	}
	return hint.Brief(id.Cause.In, Numbered(id.Cause))
}

// pickedFrom returns the expression of the collection that a Pick selects from.
func pickedFrom(pick analyzer.Source) hclsyntax.Expression {
	from, _ := query.Selection(pick.Expr)
	return from
}

// Numbered returns the expression of the list that a Position is in.
func Numbered(position analyzer.Source) hclsyntax.Expression {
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
