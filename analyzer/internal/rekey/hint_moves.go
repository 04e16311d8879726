package rekey

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
)

// forCallers says what new keys mean for those who call the top module. With own, all of
// them have the same elements.
func forCallers(frame *scope.Frame, b *analyzer.Block, own bool) string {
	top := frame.Top().Module
	switch {
	case deployable(top):
		return ""
	case own:
		return "every caller has the same elements, so the moved blocks go in this module"
	case published(top):
		address := "module.NAME." + frame.Prefix() + b.Address()
		return "this is a breaking change: each caller must add a moved block for each instance of " + address
	default:
		return "in a published module this is a breaking change: each caller needs moved blocks of its own"
	}
}

// moves says how to come by the moved blocks. It offers migrate only where nothing that
// is known here would make that decline.
func (s *suggestion) moves(b *analyzer.Block, branch func() string) string {
	top := s.frame.Top().Module
	required := requiredVersion(top)
	switch err := CheckVersion(top, s.frame.Module, cmp.Or(required, requiredVersion(s.frame.Module))); {
	case err != nil:
		return err.Error()
	case !moves.Allowed(required):
		return "moved blocks need Terraform 1.1: raise required_version, or use state mv"
	case published(top):
		return ""
	case !s.migratable:
		return "write the moved blocks from the addresses in the state"
	}
	where, address, flag := "the root module", s.frame.Prefix()+b.Address(), "--state STATE.json"
	evident := s.evident
	switch {
	case deployable(top) && !hasBackend(top) && len(top.ValueFiles) == 0 && len(s.callers) == 0 && path.Base(path.Dir(top.Dir)) == "modules":
		where, evident = "the root module, once a deployment block in .tfsteady.hcl declares it", false
	case deployable(top):
	case len(s.callers) == 0:
		where, address, evident = "a root module that calls this one", "module.NAME."+address, false
	default:
		caller := s.callers[0]
		where, address, evident = "the root module that has "+strings.TrimSuffix(caller.Prefix(), "."), caller.Prefix()+address, s.passed
		if slices.ContainsFunc(s.callers, func(f *scope.Frame) bool { return f.Top() != caller.Top() }) {
			flag = "--state DEPLOYMENT=STATE.json ..."
		}
	}
	if evident && branch != nil && branch() != "" {
		flag = "--base " + shell.Quote(branch())
	} else if evident {
		flag = "--base BRANCH"
	}
	return "to have it written for you, with the moves, run this in " + where + "\n  tfsteady migrate " + address + " " + flag
}

func requiredVersion(m *scope.Module) string {
	return scope.Cached(m, "required version", m.RequiredVersion)
}

func published(m *scope.Module) bool {
	return scope.Cached(m, "published", func() bool { return deploy.Advertised(m) })
}

// deployable reports whether a module shows that it is a root, or takes no input that a
// caller could give.
func deployable(m *scope.Module) bool {
	isRoot := len(m.ValueFiles) > 0 || m.Lock != nil || len(m.Variables) == 0 || len(blocksOf(m, "provider")) > 0
	return (isRoot || hasBackend(m)) && !published(m)
}

func hasBackend(m *scope.Module) bool { return deploy.Backend(m) != nil }
