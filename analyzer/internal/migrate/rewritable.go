package migrate

import (
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// checkBlock declines a block that no rewrite could serve.
func checkBlock(b *analyzer.Block) error {
	switch {
	case b.Type == "data":
		return obstacle.New(obstacle.IsDataSource)
	case !repeat.RepeatsObjects(b):
		return obstacle.New(obstacle.NotRepeated)
	default:
		return rekey.Editable(b.Range.Filename)
	}
}

func (u *use) checkRewritable() error {
	if len(u.root.frames) >= scope.MaxFrames {
		return obstacle.New(obstacle.TooManyCalls, scope.MaxFrames)
	}
	return rekey.CheckVersion(u.root.root(), u.module, u.root.requiredVersion)
}

// checkImports declines a group that an import block of a calling module names.
func (v *view) checkImports() error {
	for i, own := range v.frames {
		for f := own.Parent; f != nil; f = f.Parent {
			below := strings.TrimPrefix(v.calls[i].String()+".", f.Prefix())
			if err := rekey.CheckImports(f.Module, below, v.group); err != nil {
				return err
			}
		}
	}
	return nil
}
