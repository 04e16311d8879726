package migrate

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Handover is the migration of groups whose rewrite is sound, but whose objects moved blocks
// cannot move. The user applies Changes, and then runs each script.
type Handover struct {
	Addresses []string
	// Changes are the rewrite without moves, on top of those of the result.
	Changes []edit.Change
	Scripts []Script
}

// A Script moves the objects in one deployment's state. It is for a POSIX shell.
type Script struct {
	// Name is a file name that no other script of the handover has.
	Name, Text string
}

// handOver declines the groups that moved blocks cannot serve, and makes one handover of as many
// of them as go together.
func (r *run) handOver(ctx context.Context) {
	for _, g := range r.manual {
		g.markSettled(false)
	}
	r.settle(ctx, targetsOf(r.manual), true)
	for _, g := range r.manual {
		if r.settled[g.target.id] {
			continue // it has failed for another reason
		}
		g.decline()
		if h := r.result.Handover; h != nil && !slices.Contains(h.Addresses, g.addresses()[0]) {
			r.note("%s is not in the patch: run migrate again once the objects are moved", g.addresses()[0])
		}
	}
}

func (dep *deployment) moving() []object {
	return slices.DeleteFunc(slices.Clone(dep.objects), func(o object) bool { return o.off || o.deployed.Equal(o.to) })
}

// unclearDeployment returns one whose objects depend on how its files are read, or nil.
func (g *group) unclearDeployment() *deployment {
	for _, v := range g.views {
		readings := map[string]string{}
		for _, dep := range v.deployments {
			commands := stateMoves("", dep.moving())
			if other := readings[dep.ID()]; other == "" {
				readings[dep.ID()] = commands
			} else if commands != "" && commands != other {
				return dep
			}
		}
	}
	return nil
}

func (b *batch) handover(after *tree) *Handover {
	h := &Handover{Changes: b.changes(b.current, after)}
	var states []*deployment
	objects := map[*deploy.Deployment][]object{}
	for _, g := range b.groups {
		h.Addresses = append(h.Addresses, g.addresses()...)
		for _, v := range g.views {
			for _, dep := range v.deployments {
				if _, seen := objects[dep.Deployment]; !seen {
					states = append(states, dep)
				}
				objects[dep.Deployment] = append(objects[dep.Deployment], dep.moving()...)
			}
		}
	}
	// A possible deployment gets a script only if it needs one of its own.
	commands, written := map[*deployment]string{}, map[string]bool{}
	states = slices.DeleteFunc(states, func(dep *deployment) bool {
		commands[dep] = stateMoves(dep.Program(), objects[dep.Deployment])
		again := written[dep.Dir+commands[dep]] || commands[dep] == ""
		written[dep.Dir+commands[dep]] = true
		return again && dep.possible
	})
	for _, dep := range states {
		if commands[dep] != "" {
			h.Scripts = append(h.Scripts, Script{h.freeName(dep), b.preamble(dep, states) + commands[dep]})
		}
	}
	return h
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

func (h *Handover) freeName(dep *deployment) string {
	stem := strings.Trim(unsafeInName.ReplaceAllString(strings.ReplaceAll(dep.Name, ".tfvars", ""), "-"), "-")
	stem = cmp.Or(strings.ToLower(stem), deploy.DefaultWorkspace)
	name := stem + ".sh"
	for n := 2; slices.ContainsFunc(h.Scripts, func(s Script) bool { return s.Name == name }); n++ {
		name = stem + "-" + strconv.Itoa(n) + ".sh"
	}
	return name
}

// preamble selects a deployment's state. Where only the user knows which that is, it asks.
func (r *run) preamble(dep *deployment, all []*deployment) string {
	lines := []string{
		"#!/bin/sh",
		"# Moves the objects that are deployed with " + strings.Join(strings.Fields(dep.name()), " ") + ". Run it once.",
		"set -eu",
	}
	if top, inGit := vfs.Repository(r.Dir); inGit {
		lines = append(lines, `top=$(git rev-parse --show-toplevel)`, strings.TrimSuffix(`cd "$top"/`+shell.Quote(vfs.Rel(top, dep.Dir)), "/."))
	} else {
		lines = append(lines, "cd "+shell.Quote(vfs.OSPath(dep.Dir)))
	}
	for _, name := range slices.Sorted(maps.Keys(dep.Env())) {
		switch {
		case strings.HasPrefix(name, "TF_VAR_"), shell.Quote(name) != name:
		case secret.Name(strings.ToLower(name)):
			lines = append(lines, `: "${`+name+`:?}"`)
		default:
			lines = append(lines, "export "+name+"="+shell.Quote(dep.Env()[name]))
		}
	}
	beside := func(other *deployment) bool { return other != dep && other.Dir == dep.Dir }
	alike := func(other *deployment) bool {
		// Terragrunt may name the state after the environment.
		apart := dep.Program() == "terragrunt" && !maps.Equal(other.Env(), dep.Env())
		return beside(other) && other.Workspace == dep.Workspace && other.ID() != dep.ID() && !apart
	}
	switch {
	case dep.Workspace == deploy.OtherWorkspace, slices.ContainsFunc(all, alike):
		lines = append(lines,
			"# Nothing says which state that is. Run init with its backend settings, and name its workspace.",
			`TF_WORKSPACE=${1:?name the workspace that holds this state, which may be default}`, "export TF_WORKSPACE")
	case dep.Workspace != "":
		lines = append(lines, "export TF_WORKSPACE="+shell.Quote(dep.Workspace))
	case slices.ContainsFunc(all, func(other *deployment) bool { return beside(other) && other.Workspace != "" }):
		lines = append(lines, "export TF_WORKSPACE="+deploy.DefaultWorkspace)
	}
	return strings.Join(lines, "\n") + "\n"
}

// stateMoves returns the commands that move objects, in an order in which each address is free
// when it is needed. One object of a cycle waits at a spare key.
func stateMoves(program string, objects []object) string {
	var text strings.Builder
	if slices.ContainsFunc(objects, func(o object) bool { return o.unsure }) {
		text.WriteString("# A block may be switched off in this deployment.\nheld=$(" + program + " state list)\n")
		text.WriteString(`holds() { printf '%s\n' "$held" | { while IFS= read -r a; do case $a in "$1" | "$1".*) exit 0 ;; esac; done; exit 1; }; }` + "\n")
	}
	pending := map[string]object{}
	for _, o := range objects {
		pending[o.deployed.String()] = o
	}
	move := func(o object, from, to addrs.Address) {
		if o.unsure {
			text.WriteString("! holds " + shell.Quote(o.deployed.String()) + " || ")
		}
		text.WriteString(program + " state mv " + shell.Quote(from.String()) + " " + shell.Quote(to.String()) + "\n")
	}
	for _, first := range objects {
		// Each object of the chain stands in the way of the one before it.
		var chain []object
		for o, waits := pending[first.deployed.String()]; waits; o, waits = pending[o.to.String()] {
			delete(pending, o.deployed.String())
			chain = append(chain, o)
		}
		from := first.deployed
		if len(chain) > 1 && chain[len(chain)-1].to.Equal(from) {
			from = from.WithKey(addrs.StringKey("tfsteady-spare"))
			move(first, first.deployed, from)
		}
		for i, o := range slices.Backward(chain) {
			if i == 0 {
				move(o, from, o.to)
			} else {
				move(o, o.deployed, o.to)
			}
		}
	}
	return text.String()
}
