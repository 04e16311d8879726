package cli

import (
	"context"
	"errors"
	"runtime/debug"

	"github.com/spf13/pflag"

	"github.com/tfsteady/tfsteady/analyzer/internal/lsp"
)

const lspUsage = `Usage: tfsteady lsp

Runs the language server on stdin and stdout. An editor starts it; docs/editors.md says how.
`

// modulePath is also the web address of the repository.
const modulePath = "github.com/tfsteady/tfsteady"

func (a *app) serve(ctx context.Context, args []string) int {
	flags := pflag.NewFlagSet("tfsteady lsp", pflag.ContinueOnError)
	flags.Bool("stdio", true, "accepted because some editors pass it")
	if code, done := a.parse(flags, lspUsage, args); done {
		return code
	}
	if flags.NArg() > 0 {
		return a.fail(errors.New("lsp takes no arguments; to check a directory of that name, write ./lsp"))
	}
	switch err := lsp.Serve(ctx, a.Stdin, a.Stdout, lsp.Options{Rules: a.rules, Version: version, Pages: a.pages()}); {
	case err == nil || closedPipe(err):
		return exitClean
	case errors.Is(err, lsp.ErrNoShutdown):
		return 1 // as the protocol asks
	default:
		return a.fail(err)
	}
}

// pages returns the web addresses of the pages under rules/. A team's own build
// gets none, since nothing tells its rules from ours.
func (a *app) pages() map[string]string {
	pages := map[string]string{}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Path == modulePath {
		for _, rule := range a.rules {
			if rule.Run != nil {
				pages[rule.Name] = "https://" + modulePath + "/blob/main/rules/" + rule.Name + ".md"
			}
		}
	}
	return pages
}
