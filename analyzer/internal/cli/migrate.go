package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/migrate"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/state"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const migrateUsage = `Key instances by name instead of position, and add the moved blocks that keep every
deployed object. Run it in a root module's directory. Every deployment that uses the block
needs evidence: its own --state, or else --base.

Usage:
  tfsteady migrate [ADDRESS...] [--base REF] [--state [DEPLOYMENT=]FILE]... [flags]

An ADDRESS is aws_x.y, module.y or module.y.aws_x.z. Without one, migrate takes every block
that a count or for_each rule reports. The exit code is 0 if all were migrated, 1 if some
were declined and left untouched, and 2 if the job could not be done.
`

// migrateFlags are the flags of the migrate command. The paths in them are as typed.
type migrateFlags struct {
	base           string
	states         []string
	assumeDefaults bool
	workspace      string
	inputs         inputFlags
	key            []string
	diff           bool
	scripts        string
}

func (a *app) migrate(ctx context.Context, args []string) int {
	var f migrateFlags
	flags := pflag.NewFlagSet("tfsteady migrate", pflag.ContinueOnError)
	flags.Func("base", "the git revision `REF` is what is deployed", nonEmpty(&f.base))
	flags.Func("state", "the output of state pull or show -json in `[DEPLOYMENT=]FILE` is what is deployed; - is stdin; repeatable", func(arg string) error {
		f.states = append(f.states, "")
		return nonEmpty(&f.states[len(f.states)-1])(arg)
	})
	flags.BoolVar(&f.assumeDefaults, "assume-defaults", false, "state that no input comes from elsewhere, so that defaults are what is deployed")
	workspaceFlag(flags, &f.workspace)
	f.inputs.define(flags)
	flags.Func("key", "key each element by these `FIELDS`, separated by commas", f.setKey)
	flags.BoolVar(&f.diff, "diff", false, "print the change as a unified diff and write nothing")
	flags.Func("scripts", "where moved blocks cannot serve, save the patch and the state mv scripts in the new directory `DIR`", nonEmpty(&f.scripts))
	if code, done := a.parse(flags, migrateUsage, args); done {
		return code
	}
	if f.base == "" && len(f.states) == 0 {
		return a.fail(errors.New("migrate must be told what is deployed: give --base REF, such as origin/main, or --state FILE"))
	}

	progress := a.showProgress(true)
	result, err := a.planMigration(ctx, f, flags.Args(), progress.update)
	progress.stop()
	if err == nil && f.scripts != "" && result.Handover != nil {
		err = a.saveHandover(f.scripts, result.Handover)
	}
	if err == nil && !f.diff {
		err = edit.Write(result.Fence, result.Changes)
	}
	if err != nil {
		return a.fail(err)
	}

	code := exitClean
	if slices.ContainsFunc(result.Outcomes, func(o migrate.Outcome) bool { return o.Declined != nil }) {
		code = exitFindings
	}
	text := migrationReport{a, f, result}.String()
	if !f.diff {
		return a.print(text, code)
	}
	code = a.printPatch(result.Changes, code)
	_, _ = io.WriteString(a.Stderr, text) // there is nowhere left to complain
	return code
}

const patchName = "rewrite.patch"

// saveHandover refuses a directory that exists, where a script of an earlier run might be taken for a new one.
func (a *app) saveHandover(dir string, h *migrate.Handover) error {
	dir = vfs.OSPath(a.name(dir))
	if err := os.Mkdir(dir, 0o750); err != nil {
		return fmt.Errorf("--scripts: %w", err)
	}
	var patch strings.Builder
	for _, c := range h.Changes {
		patch.WriteString(c.Diff(vfs.Rel(report.PatchDir(a.workDir, h.Changes), c.Name)))
	}
	err := os.WriteFile(filepath.Join(dir, patchName), []byte(patch.String()), 0o600)
	for _, script := range h.Scripts {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, script.Name), []byte(script.Text), 0o600))
	}
	return err
}

func (f *migrateFlags) setKey(list string) error {
	const most = 10
	f.key = strings.Split(list, ",")
	if slices.Contains(f.key, "") || len(f.key) > most {
		return fmt.Errorf("it takes 1 to %d fields, such as name or network,rule", most)
	}
	return nil
}

func (a *app) planMigration(ctx context.Context, f migrateFlags, addresses []string, progress func(done, total int)) (*migrate.Result, error) {
	fence := discover.Fence(a.workDir)
	opts := migrate.Options{
		Dir: a.workDir, Loader: &scope.Loader{FS: vfs.Disk{}, Fence: fence}, Addresses: addresses, Key: f.key, Progress: progress,
		Config: &config.Set{FS: vfs.Disk{}, Fence: fence, Rules: a.rules, Disable: a.rulesBut(migrate.Rules())},
		Base:   f.base, Workspace: f.workspace, AssumeDefaults: f.assumeDefaults, Flags: f.evidence(),
	}
	var err error
	opts.Inputs, err = a.inputs(vfs.Disk{}, fence, f.inputs)
	if err != nil {
		return nil, err
	}
	for _, arg := range f.states {
		given, err := a.readStateFlag(arg)
		if err != nil {
			return nil, err
		}
		opts.States = append(opts.States, given)
	}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if variable, ok := strings.CutPrefix(name, "TF_VAR_"); ok {
			opts.FromEnvironment = append(opts.FromEnvironment, variable)
		}
		if strings.HasPrefix(name, "TF_CLI_ARGS") && strings.Contains(value, "-var") {
			opts.ShellFlags = name
		}
	}
	opts.Reported = func(dirs []string) *engine.Result {
		return engine.Check(ctx, engine.Options{
			Loader: opts.Loader,
			Rules:  a.rules,
			Config: opts.Config,
			Terse:  engine.Always,
			Inputs: func(dir string) []scope.Input {
				if dir == a.workDir {
					return opts.Inputs
				}
				return nil
			},
		}, dirs)
	}
	return migrate.Run(ctx, opts)
}

func (a *app) rulesBut(names []string) []string {
	var others []string
	for _, rule := range a.rules {
		if !slices.Contains(names, rule.Name) {
			others = append(others, rule.Name)
		}
	}
	return others
}

// evidence returns the flags that say what is deployed, as they would be typed again.
func (f *migrateFlags) evidence() string {
	var words []string
	if f.base != "" {
		words = append(words, "--base", shell.Quote(f.base))
	}
	for _, arg := range f.states {
		words = append(words, "--state", shell.Quote(arg))
	}
	if f.assumeDefaults {
		words = append(words, "--assume-defaults")
	}
	return strings.Join(words, " ")
}

// readStateFlag reads [DEPLOYMENT=]FILE. The name of a file that exists may hold = too.
func (a *app) readStateFlag(arg string) (given migrate.State, err error) {
	given.File = arg
	if _, err := (vfs.Disk{}).Stat(a.name(arg)); err != nil && strings.Contains(arg, "=") {
		given.Deployment, given.File, _ = strings.Cut(arg, "=")
	}
	given.Instances, err = a.readState(given.File)
	if given.File == "-" {
		given.File = "stdin"
	}
	if err != nil {
		err = fmt.Errorf("cannot use %s as the state: %w", given.File, vfs.Reason(err))
	}
	return given, err
}

func (a *app) readState(path string) ([]state.Instance, error) {
	if path == "-" {
		return state.Read(a.Stdin)
	}
	// Opening a FIFO blocks, but the pipe of a shell's <(...) has its writer already.
	name := vfs.OSPath(a.name(path))
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if piped := strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/") || path == "/dev/stdin"; !info.Mode().IsRegular() && !piped {
		return nil, vfs.ErrNotRegular
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return state.Read(file)
}
