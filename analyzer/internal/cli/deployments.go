package cli

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const deploymentsUsage = `List the deployments that --base and migrate work with, and where each was learnt from.

Usage:
  tfsteady deployments [PATH...] [flags]

A deployment is one state: a root module with its inputs and its workspace. Where the list is
wrong, write deployment blocks in .tfsteady.hcl.
`

// A listing is the output of the deployments command. Paths start at the working directory.
type listing struct {
	Version     int                `json:"version"`
	Deployments []listedDeployment `json:"deployments"`
	Notices     []listedNotice     `json:"notices"`
}

type listedDeployment struct {
	Name       string   `json:"name"`
	Dir        string   `json:"dir"`
	Module     string   `json:"module"`
	Workspace  string   `json:"workspace"`
	VarFiles   []string `json:"var_files"`
	Unresolved []string `json:"unresolved"`
	Source     string   `json:"source"`
	Tool       string   `json:"tool"`
	Sample     bool     `json:"sample"`
}

type listedNotice struct {
	File    string `json:"file"`
	Message string `json:"message"`
}

func (a *app) deployments(ctx context.Context, args []string) int {
	var format, configFile, workspace string
	flags := pflag.NewFlagSet("tfsteady deployments", pflag.ContinueOnError)
	flags.Func("format", "the output `FORMAT`: text or json (default text)", func(name string) error {
		if name != "text" && name != "json" {
			return config.Unknown("format", name, "text", "json")
		}
		format = name
		return nil
	})
	flags.Func("config", "use this `FILE` instead of the nearest "+config.FileName, nonEmpty(&configFile))
	workspaceFlag(flags, &workspace)
	if code, done := a.parse(flags, deploymentsUsage, args); done {
		return code
	}
	byTop, err := a.directoriesByTop(flags.Args())
	if err != nil {
		return a.fail(err)
	}
	list := listing{Version: 1, Deployments: []listedDeployment{}, Notices: []listedNotice{}}
	for _, dirs := range byTop {
		fence := discover.Fence(dirs[0])
		settings := &config.Set{FS: vfs.Disk{}, Fence: fence, Rules: a.rules}
		if configFile != "" {
			settings.File = vfs.Resolve(vfs.Disk{}, a.name(configFile))
		}
		snapshot := deploy.NewSnapshot(ctx, deploy.Options{
			Loader: &scope.Loader{FS: vfs.Disk{}, Fence: fence, Ignored: discover.Ignored(ctx, vfs.Disk{})},
			Config: settings, Top: fence.Roots[0], Workspace: workspace,
		})
		if err := snapshot.CheckConfig(); err != nil {
			return a.fail(err)
		}
		list.add(snapshot, dirs, a.workDir)
	}
	if ctx.Err() != nil {
		return a.fail(ctx.Err())
	}
	if format != "json" {
		return a.print(list.String(), exitClean)
	}
	text, err := report.JSON(list)
	if err != nil {
		return a.fail(err)
	}
	return a.print(text, exitClean)
}

// directoriesByTop returns the real directories that PATHs name, in one list for each repository.
func (a *app) directoriesByTop(paths []string) ([][]string, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var all [][]string
	for _, typed := range paths {
		name := a.name(typed)
		info, err := vfs.Disk{}.Stat(name)
		if err = cmp.Or(err, discover.CheckLinks(vfs.Disk{}, name)); err != nil {
			return nil, &fs.PathError{Op: "list", Path: name, Err: vfs.Reason(err)}
		}
		if !info.IsDir() {
			name = path.Dir(name)
		}
		dir := vfs.Resolve(vfs.Disk{}, name)
		i := slices.IndexFunc(all, func(dirs []string) bool { return discover.Fence(dirs[0]).Roots[0] == discover.Fence(dir).Roots[0] })
		if i < 0 {
			i, all = len(all), append(all, nil)
		}
		all[i] = append(all[i], dir)
	}
	return all, nil
}

func (l *listing) add(snapshot *deploy.Snapshot, dirs []string, workDir string) {
	for _, d := range snapshot.Under(dirs...) {
		files := []string{}
		for _, name := range d.VarFiles() {
			files = append(files, vfs.Rel(workDir, name))
		}
		l.Deployments = append(l.Deployments, listedDeployment{
			Name: d.Name, Dir: vfs.Rel(workDir, d.Dir), Module: vfs.Rel(workDir, d.Module), Workspace: cmp.Or(d.Workspace, deploy.DefaultWorkspace),
			VarFiles: files, Unresolved: append([]string{}, d.Unresolved...), Source: d.Source.String(), Tool: string(d.Tool), Sample: d.Sample,
		})
	}
	for _, name := range snapshot.Strays() {
		if slices.ContainsFunc(dirs, func(dir string) bool { return vfs.Within(name, dir) }) {
			l.Notices = append(l.Notices, listedNotice{vfs.Rel(workDir, name), deploy.StrayNotice(name).Message})
		}
	}
}

// String returns a table, then what is not known. It is safe for a terminal.
func (l *listing) String() string {
	var text, notes strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(report.Line(cmp.Or(cell, "-")), "\t", " ")
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) // a Builder does not fail
	}
	if len(l.Deployments) > 0 {
		row("NAME", "FROM", "MODULE", "WORKSPACE", "VAR FILES")
	}
	for _, d := range l.Deployments {
		from := d.Source
		if d.Sample {
			from = "sample"
		}
		row(d.Name, from, d.Module, d.Workspace, strings.Join(d.VarFiles, ", "))
		for _, reason := range d.Unresolved {
			notes.WriteString(report.Line(d.Name+": "+reason) + "\n")
		}
	}
	_ = table.Flush()
	for _, notice := range l.Notices {
		notes.WriteString(report.Line(notice.File+": "+notice.Message) + "\n")
	}
	sections := slices.DeleteFunc([]string{text.String(), notes.String()}, func(section string) bool { return section == "" })
	return strings.Join(append(sections, report.Count(len(l.Deployments), "deployment")+"\n"), "\n")
}
