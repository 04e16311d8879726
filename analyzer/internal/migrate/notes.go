package migrate

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
)

// adviseDeclaring tells how to be rid of a deployment that was only inferred, if one may be the reason.
func (j *job) adviseDeclaring(reason error) {
	_, blamed := errors.AsType[*DeploymentError](reason)
	_, manual := errors.AsType[*ManualError](reason)
	if (blamed || manual) && slices.ContainsFunc(j.candidates, func(dep deployment) bool { return dep.Source == deploy.VarFiles }) {
		j.note("every tfvars file is taken to be deployed; deployment blocks in .tfsteady.hcl say which are, and with which others")
	}
}

// addNotes says what the user should know about a group that was migrated.
func (j *job) addNotes(m *migration) {
	for _, peer := range j.peers {
		for _, dep := range peer.deployments {
			e := Evidence{Deployment: dep.name(), Own: dep.Dir == j.Dir && (dep.Source == deploy.Root || dep.Source == deploy.Flags) && dep.Workspace == j.Workspace}
			if state, ok := dep.evidence.(*stateFile); ok {
				e.State = state.file
			}
			if !dep.possible && !slices.Contains(j.result.Evidence, e) {
				j.result.Evidence = append(j.result.Evidence, e)
			}
		}
	}
	if required := j.requiredVersion(); m.outcome.Moves > 0 && required != "" && provider.Overlap(required, "< 1.1.0") {
		j.note("moved blocks need Terraform 1.1, and required_version allows older ones: raise it")
	}
	if _, quoted := j.group[0].Argument.Expr.(*hclsyntax.TemplateWrapExpr); quoted && j.requiredVersion() == "" {
		j.note("the module is written as for Terraform 0.11 and states no version: the new code needs 1.1")
	}
	if len(j.calls[0]) > 0 && !slices.Equal(j.module.Files, m.after.framesOf(j.module.Dir)[0].Module.Files) {
		j.note("a caller of %s outside this repository needs moved blocks of its own", j.rel(j.module.Dir))
	}
	for _, rep := range j.group {
		for _, name := range rekey.TestsNaming(j.module, rep.Block.Address()) {
			j.note("%s names %s and was not rewritten", j.rel(name), rep.Block.Address())
		}
	}
	for _, b := range j.module.Blocks {
		if b.Attr("count") == nil || !repeat.Repeated(b) || j.group.Member(b) != nil {
			continue
		}
		other := &repeat.Repetition{Source: repeat.Source{Module: j.module}, Block: b, Argument: b.Attr("count")}
		if i := slices.IndexFunc(other.Followed(), func(lead *analyzer.Block) bool { return j.group.Member(lead) != nil }); i >= 0 {
			j.note("%s has a count of its own and still reads %s by position", b.Address(), other.Followed()[i].Address())
		}
	}
}
