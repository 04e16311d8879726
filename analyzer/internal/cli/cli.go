// Package cli is the command line: it turns arguments into a run, and the run's
// outcome into output and an exit code. Reports go to stdout, all else to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/shift"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// version is kept in the source because pre-commit builds without linker flags.
const version = "0.1.0"

// The exit codes.
const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// Streams are a process's standard streams.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// An app is what every command works with.
type app struct {
	Streams
	// rules are those given to Run and the ones that are built in, sorted by name.
	rules []*analyzer.Rule
	// workDir is the real vfs name of the working directory.
	workDir string
	// describe, if set, is given a command's flags, and the command then does nothing.
	describe func(*pflag.FlagSet)
}

// A command runs with the arguments after its name and returns the exit code.
type command func(a *app, ctx context.Context, args []string) int

func commands() map[string]command {
	return map[string]command{
		"completion":  (*app).completion,
		"deployments": (*app).deployments,
		"explain":     (*app).explain,
		"lsp":         (*app).serve,
		"migrate":     (*app).migrate,
		"rules":       (*app).listRules,
	}
}

// builtinRules are those that need more than a Pass can give.
func builtinRules() []*analyzer.Rule {
	return append(shift.Rules(), engine.InvalidFile, engine.UnusedIgnore)
}

// Run runs the command line args, without the program's name, and returns the
// exit code.
func Run(ctx context.Context, streams Streams, rules []*analyzer.Rule, args []string) int {
	a := &app{Streams: streams, rules: slices.Concat(rules, builtinRules())}
	if err := a.setUp(); err != nil {
		return a.fail(err)
	}
	if len(args) > 0 {
		if run, ok := commands()[args[0]]; ok {
			return run(a, ctx, args[1:])
		}
		if meant := a.meantCommand(args[0]); meant != "" {
			defer a.say("tfsteady: did you mean %q?", "tfsteady "+meant)
		}
	}
	return a.check(ctx, args)
}

// meantCommand returns what to type in place of a first argument that is no path
// but looks like a command, or "".
func (a *app) meantCommand(word string) string {
	if _, err := (vfs.Disk{}).Stat(a.name(word)); !errors.Is(err, fs.ErrNotExist) || strings.ContainsAny(word, `-./\`) {
		return ""
	}
	switch word {
	case "help", "version", "fix":
		return "--" + word
	case "check", "lint", "run":
		return "[PATH...]"
	default:
		return config.Nearest(word, slices.Sorted(maps.Keys(commands())))
	}
}

func (a *app) setUp() error {
	slices.SortStableFunc(a.rules, func(x, y *analyzer.Rule) int { return strings.Compare(x.Name, y.Name) })
	for i, rule := range a.rules {
		if rule.Name == "" || strings.ContainsAny(rule.Name, " \t\n,:;") || rule.Severity < analyzer.Note || rule.Severity > analyzer.Error {
			return fmt.Errorf("rule %q needs a name in kebab case and a severity", rule.Name)
		}
		if i > 0 && rule.Name == a.rules[i-1].Name {
			return fmt.Errorf("two rules are named %q", rule.Name)
		}
	}
	dir, err := os.Getwd()
	if err == nil {
		a.workDir, err = vfs.Disk{}.RealPath(vfs.Name(dir))
	}
	return err
}

// name returns the vfs name of a path that the user typed.
func (a *app) name(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(vfs.OSPath(a.workDir), path)
	}
	return vfs.Name(path)
}

// parse reads a command's flags, adding --help, which prints usage and then the
// flags. If it reports true, the command is over and has that exit code.
func (a *app) parse(flags *pflag.FlagSet, usage string, args []string) (code int, done bool) {
	help := flags.BoolP("help", "h", false, "print this help")
	if a.describe != nil {
		a.describe(flags)
		return exitClean, true
	}
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	if err := flags.Parse(args); err != nil {
		if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
			return a.fail(fmt.Errorf("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap())), true
		}
		return a.fail(fmt.Errorf("%w (see %s --help)", err, flags.Name())), true
	}
	if *help {
		const switchValue = "[=true|false]"
		list := strings.ReplaceAll(flags.FlagUsagesWrapped(100), switchValue, strings.Repeat(" ", len(switchValue)))
		return a.print(usage+"\nFlags:\n"+list, exitClean), true
	}
	return exitClean, false
}

// print writes text, which must be safe for a terminal, to stdout. It returns
// code unless that fails. A reader that has left, such as head, is no failure.
func (a *app) print(text string, code int) int {
	_, err := io.WriteString(a.Stdout, text)
	return a.printed(err, code)
}

// printed returns code, unless err is a failure to write to a reader that is still there.
func (a *app) printed(err error, code int) int {
	if err != nil && !closedPipe(err) {
		return a.fail(fmt.Errorf("cannot write the output: %w", vfs.Reason(err)))
	}
	return code
}

func closedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || (filepath.Separator == '\\' && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)))
}

// say writes one line to stderr, escaping whatever a terminal or CI runner would obey.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintln(a.Stderr, report.Line(fmt.Sprintf(format, args...))) // there is nowhere left to complain
}

// fail says each different error once and returns the exit code for trouble.
func (a *app) fail(errs ...error) int {
	for _, text := range report.Errors(a.workDir, errs) {
		a.say("tfsteady: %s", text)
	}
	return exitTrouble
}
