package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
)

func (a *app) listRules(_ context.Context, args []string) int {
	flags := pflag.NewFlagSet("tfsteady rules", pflag.ContinueOnError)
	if code, done := a.parse(flags, "Usage: tfsteady rules\n\nList the rules with their default severities.\n", args); done {
		return code
	}
	if flags.NArg() > 0 {
		return a.fail(errors.New("rules takes no arguments; to check a directory of that name, write ./rules"))
	}
	width := 0
	for _, rule := range a.rules {
		width = max(width, len(rule.Name))
	}
	var out strings.Builder
	for _, rule := range a.rules {
		fmt.Fprintf(&out, "%-*s  %-7s  %s\n", width, rule.Name, rule.Severity, report.Summary(rule))
	}
	return a.print(out.String(), exitClean)
}

func (a *app) explain(_ context.Context, args []string) int {
	flags := pflag.NewFlagSet("tfsteady explain", pflag.ContinueOnError)
	if code, done := a.parse(flags, "Usage: tfsteady explain RULE\n\nPrint a rule's page.\n", args); done {
		return code
	}
	if flags.NArg() != 1 {
		return a.fail(errors.New("explain takes the name of one rule; tfsteady rules lists them"))
	}
	rule, err := config.Rule(a.rules, flags.Arg(0))
	if err != nil {
		return a.fail(err)
	}
	return a.print(fmt.Sprintf("# %s (%s)\n\n%s\n", rule.Name, rule.Severity, strings.TrimSpace(rule.Doc)), exitClean)
}
