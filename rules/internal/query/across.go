package query

import "github.com/tfsteady/tfsteady/analyzer"

// PresenceBeside returns when a block exists, given that the module of other does.
func PresenceBeside(pass *analyzer.Pass, b *analyzer.Block, other *analyzer.Pass) analyzer.Presence {
	p := pass.Presence(b)
	for _, called := range CallsBetween(pass, other) {
		p = p.And(called.Caller.Presence(called.Call))
	}
	return p
}

// CallsBetween returns the passes from from upwards, short of the first that is or
// calls other. Their Call blocks are those that from has and other has not.
func CallsBetween(from, other *analyzer.Pass) []*analyzer.Pass {
	var chain []*analyzer.Pass
	for ; !from.Calls(other); from = from.Caller {
		chain = append(chain, from)
	}
	return chain
}
