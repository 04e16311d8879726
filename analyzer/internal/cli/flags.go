package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
)

const checkUsage = `tfsteady finds Terraform and OpenTofu code that is valid but makes plans churn. With --base,
it tells what a change destroys or replaces, and --fix writes the missing moved blocks.

Usage:
  tfsteady [PATH...]             check; the default is ".", recursively
  tfsteady migrate [ADDRESS...]  key instances by name instead of position, with moved blocks
  tfsteady deployments [PATH...] list the deployments that --base and migrate work with
  tfsteady lsp                   run the language server on stdin and stdout
  tfsteady rules                 list the rules
  tfsteady explain RULE          print a rule's page
  tfsteady completion SHELL      print the completion script for bash, zsh or fish

A PATH is a directory or a file. A file shows the findings of its module that touch it.
The exit code is 0 if nothing reaches --fail-on, 1 if something does, and 2 if the job
could not be done.
`

// checkFlags are the flags of the check command. The paths in them are as typed.
type checkFlags struct {
	format                  report.Format
	failOn                  analyzer.Severity // zero leaves it to the config
	only, disable           []string
	quiet, fix, diff        bool
	asFiles                 bool
	color                   string
	config                  string
	baseline, writeBaseline string
	base                    string
	workspace               string
	inputs                  inputFlags
	version                 bool
}

func (f *checkFlags) define(flags *pflag.FlagSet, rules []*analyzer.Rule) {
	f.format, f.color = report.Formats()[0], "auto"
	flags.Func("format", "the output `FORMAT`: "+strings.Join(formatNames(), ", ")+" (default text)", f.setFormat)
	flags.Func("fail-on", "the least `SEVERITY` that fails the run: error, warning, note or never (default warning)", func(word string) (err error) {
		f.failOn, err = config.Threshold(word)
		return err
	})
	flags.Func("only", "run only these `RULES`, separated by commas", ruleList(&f.only, rules))
	flags.Func("disable", "leave out these `RULES`", ruleList(&f.disable, rules))
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print only what fails the run")
	flags.Func("color", "whether to use colour: `WHEN` is auto, always or never (default auto)", f.setColor)
	flags.BoolVar(&f.fix, "fix", false, "apply the safe fixes")
	flags.BoolVar(&f.diff, "diff", false, "print the safe fixes as a unified diff and write nothing")
	flags.Func("config", "use this `FILE` instead of the nearest "+config.FileName, nonEmpty(&f.config))
	flags.Func("baseline", "hide the findings recorded in `FILE`", nonEmpty(&f.baseline))
	flags.Func("write-baseline", "record today's findings in `FILE` and exit 0", nonEmpty(&f.writeBaseline))
	flags.Func("base", "report only what is new since the merge base with `REF`, and what the change destroys or replaces", nonEmpty(&f.base))
	f.inputs.define(flags)
	workspaceFlag(flags, &f.workspace)
	flags.BoolVar(&f.asFiles, "as-files", false, "take the PATHs as the files of a commit, and check all that uses them; for hooks")
	flags.BoolVar(&f.version, "version", false, "print the version")
}

func (f *checkFlags) validate(rules []*analyzer.Rule) error {
	if f.writeBaseline != "" && (f.fix || f.diff || f.base != "") {
		return errors.New("--write-baseline records the code as it stands, so it cannot be combined with --fix, --diff or --base")
	}
	runs := func(rule *analyzer.Rule) bool { return !rule.OfChange && slices.Contains(f.only, rule.Name) }
	if f.base == "" && len(f.only) > 0 && !slices.ContainsFunc(rules, runs) {
		return errors.New(f.only[0] + " judges a change, so nothing would be checked: add --base REF, such as origin/main")
	}
	return nil
}

func formatNames() []string {
	var names []string
	for _, format := range report.Formats() {
		names = append(names, format.Name)
	}
	return names
}

func (f *checkFlags) setFormat(name string) error {
	i := slices.Index(formatNames(), name)
	if i < 0 {
		return config.Unknown("format", name, formatNames()...)
	}
	f.format = report.Formats()[i]
	return nil
}

func (f *checkFlags) setColor(when string) error {
	if valid := []string{"auto", "always", "never"}; !slices.Contains(valid, when) {
		return config.Unknown("choice", when, valid...)
	}
	f.color = when
	return nil
}

func ruleList(names *[]string, rules []*analyzer.Rule) func(string) error {
	return func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			rule, err := config.Rule(rules, strings.TrimSpace(name))
			if err != nil {
				return err
			}
			*names = append(*names, rule.Name)
		}
		return nil
	}
}

// nonEmpty refuses an empty value, which is usually an unset variable in a CI job.
func nonEmpty(target *string) func(string) error {
	return func(value string) error {
		*target = value
		if value == "" {
			return errors.New("the value is empty")
		}
		return nil
	}
}
