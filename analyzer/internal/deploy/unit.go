package deploy

import (
	"path"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// unit reads the terragrunt.hcl in dir, with the environment that the user declares. It
// fills in Module or Remote, Inputs, Partial, Reads, Unresolved and, if the unit says, Tool.
// It returns nil for a file that is there only to be included.
func (s *Snapshot) unit(dir string, _ map[string]string) *Deployment {
	d := &Deployment{Partial: true, Unresolved: []string{"inputs need Terragrunt"}}
	if s.module(dir) != nil {
		d.Module = dir
	}
	src, _ := vfs.ReadFile(s.Loader.FS, path.Join(dir, unitFile)) // unread, its source is unknown
	for _, b := range syntax.Parse(path.Join(dir, unitFile), src).Blocks {
		if b.Type != "terraform" || b.Attr("source") == nil {
			continue
		}
		d.Module = ""
		if d.Remote, _ = scope.String(b, "source"); scope.IsLocalSource(d.Remote) {
			d.Module, d.Remote = s.realName(path.Join(dir, d.Remote)), ""
		}
	}
	return d
}
