package migrate

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// adviseDeclaring tells how to be rid of a deployment that was only inferred, if one may be the reason.
func (g *group) adviseDeclaring() {
	_, blamed := errors.AsType[*deploymentError](g.err)
	inferred := slices.ContainsFunc(g.own.candidates, func(dep deployment) bool { return dep.Source == deploy.VarFiles })
	if inferred && (blamed || obstacle.Is(g.err, obstacle.TwoKeys, obstacle.TwoPositions)) {
		g.note("every tfvars file is taken to be deployed; deployment blocks in .tfsteady.hcl say which are, and with which others")
	}
}

// addNotes says what the user should know about a group that was migrated.
func (g *group) addNotes() {
	for _, v := range g.views {
		for _, dep := range v.deployments {
			e := Evidence{Deployment: dep.name(), Own: dep.Dir == g.Dir && (dep.Source == deploy.Root || dep.Source == deploy.Flags) && dep.Workspace == g.Workspace}
			if state, ok := dep.evidence.(*stateFile); ok {
				e.State = state.file
			}
			if dep.madeUp() {
				g.note("the keys of %s are as the state holds them: where a provider respells a value, the plan will show it", g.keying.Reader().Name())
			}
			if !dep.possible && !slices.Contains(g.result.Evidence, e) {
				g.result.Evidence = append(g.result.Evidence, e)
			}
		}
	}
	if len(g.keying.Slotted) > 0 {
		g.note("the positions in %s are frozen in a table of slots: give a new element a free one, or the plan fails", g.keying.Reader().Name())
	}
	m, required := g.own.module, g.own.root.requiredVersion
	if g.outcome.Moves > 0 && required != "" && provider.Overlap(required, "< 1.1.0") {
		g.note("moved blocks need Terraform 1.1, and required_version allows older ones: raise it")
	}
	if _, quoted := g.keying.Group[0].Argument.Expr.(*hclsyntax.TemplateWrapExpr); quoted && required == "" {
		g.note("the module is written as for Terraform 0.11 and states no version: the new code needs 1.1")
	}
	if len(g.own.calls[0]) > 0 && !slices.Equal(m.Files, g.current.framesOf(m.Dir)[0].Module.Files) {
		g.note("a caller of %s outside this repository needs moved blocks of its own", g.rel(m.Dir))
	}
}

// noteFollowers names the tests and the counted blocks that still address a member by position.
func (b *batch) noteFollowers() {
	members, noted := map[*analyzer.Block]bool{}, map[*scope.Module]bool{}
	for _, g := range b.groups {
		for _, member := range g.blocks {
			members[member] = true
		}
	}
	for _, g := range b.groups {
		m := g.own.module
		if noted[m] {
			continue
		}
		noted[m] = true
		tested := len(rekey.TestsNaming(m, "")) > 0
		for _, block := range m.Blocks {
			if members[block] && tested {
				for _, name := range rekey.TestsNaming(m, block.Address()) {
					b.note("%s names %s and was not rewritten", b.rel(name), block.Address())
				}
			}
			if block.Attr("count") == nil || !repeat.RepeatsObjects(block) || members[block] {
				continue
			}
			followed := (&repeat.Repetition{Source: repeat.Source{Module: m}, Block: block, Argument: block.Attr("count")}).Followed()
			if i := slices.IndexFunc(followed, func(lead *analyzer.Block) bool { return members[lead] }); i >= 0 {
				b.note("%s has a count of its own and still reads %s by position", block.Address(), followed[i].Address())
			}
		}
	}
}
