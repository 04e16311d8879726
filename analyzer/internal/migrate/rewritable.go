package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// checkBlock declines what no rewrite could serve.
func (j *job) checkBlock() error {
	switch {
	case j.block.Type == "data":
		return obstacle.New(obstacle.IsDataSource)
	case !repeat.Repeated(j.block):
		return obstacle.New(obstacle.NotRepeated)
	case len(j.before.frames) >= scope.MaxFrames:
		return obstacle.New(obstacle.TooManyCalls, scope.MaxFrames)
	default:
		return cmp.Or(rekey.CheckVersion(j.before.root(), j.module, j.requiredVersion()), rekey.Editable(j.block.Range.Filename))
	}
}

func (j *job) requiredVersion() string {
	var all []string
	for _, f := range j.before.frames {
		if required := f.Module.RequiredVersion(); required != "" && !slices.Contains(all, required) {
			all = append(all, required)
		}
	}
	return strings.Join(all, ", ")
}

// checkMembers declines a group that something which cannot be rewritten refers to.
func (j *job) checkMembers() error {
	for _, f := range j.before.frames {
		for _, calls := range j.calls {
			if below, ok := strings.CutPrefix(calls.String()+".", f.Prefix()); ok && len(calls) > len(moves.Path(f)) {
				if err := rekey.CheckImports(f.Module, below, j.group); err != nil {
					return err
				}
			}
		}
	}
	return rekey.CheckReferrers(j.group)
}
