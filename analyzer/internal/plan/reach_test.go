package plan_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Leaving out what an edit does not reach must give the plan that evaluating everything gives.
func TestReachChangesNoPlan(t *testing.T) {
	const trials = 600
	var spared, eventful int
	for seed := range uint64(trials) {
		base := generate(seed)
		random := rand.New(rand.NewPCG(seed, 1))
		edited := generate(seed, random.IntN(base.choices), random.IntN(3*base.choices))
		library := seed%4 == 0
		whole, pruned := diff(t, base.files, edited.files, library, false), diff(t, base.files, edited.files, library, true)
		want, got := describe(whole), describe(pruned)
		if got != want {
			t.Errorf("seed %d\ngot:\n%s\nwant:\n%s", seed, got, want)
		}
		if want != "" {
			eventful++
			if len(pruned.Changes) < len(whole.Changes) {
				spared++
			}
		}
	}
	t.Logf("%d of %d edits do something, and in %d of those some blocks were left out", eventful, trials, spared)
	if spared < trials/10 {
		t.Error("too few edits put the reach to the test")
	}
}

type memory struct{ fstest.MapFS }

func (memory) RealPath(name string) (string, error) { return name, nil }

func diff(t *testing.T, before, after map[string]string, library, prune bool) *plan.Plan {
	t.Helper()
	load := func(files map[string]string) ([]*scope.Frame, *eval.Module) {
		fsys := fstest.MapFS{}
		for name, text := range files {
			if text != "" {
				fsys[name] = &fstest.MapFile{Data: []byte(text)}
			}
		}
		root, err := (&scope.Loader{FS: memory{fsys}, Fence: vfs.Fence{Roots: []string{"root"}}}).Load("root")
		if err != nil {
			t.Fatal(err)
		}
		frames := scope.NewFrames(root, nil, nil)
		for _, f := range frames {
			for _, file := range f.Module.Files {
				if file.Err != nil {
					t.Fatalf("%s\n%s", file.Err.Message, files[file.Name])
				}
			}
		}
		if library {
			return frames, eval.NewLibrary(frames[0])
		}
		return frames, eval.NewRoot(frames[0])
	}
	_, old := load(before)
	frames, now := load(after)
	edited := func(name string) bool { return before[name] != after[name] }
	opts := plan.Options{Moves: moves.Read(frames, false), Library: library, Edited: edited, MayRead: func(code string) bool {
		return strings.Contains(code, ".txt") && slices.ContainsFunc(slices.Collect(maps.Keys(after)), func(name string) bool {
			return strings.HasSuffix(name, ".txt") && edited(name)
		})
	}}
	if prune {
		opts.Files = slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(name string) bool { return !edited(name) })
	}
	p, err := plan.Diff(old, now, opts)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// describe returns all of a plan that users are told.
func describe(p *plan.Plan) string {
	var b strings.Builder
	for _, c := range p.Changes {
		if c.Action == plan.Keep || (c.Action == plan.Update && c.Shift == nil) {
			continue
		}
		fmt.Fprintln(&b, "change", c.Old.Address, c.Addr, c.Action, c.Certain(), c.Meant, c.Protected, c.Evidence, c.Root().Old.Address)
	}
	for _, d := range p.Doubts {
		fmt.Fprintln(&b, "doubt", d.Old.Name(), d.Kind, d.Cause)
	}
	for _, m := range p.Moves {
		fmt.Fprintln(&b, "move", m.From, m.To)
	}
	b.WriteString(strings.Repeat("shift\n", len(p.Shifts)))
	if p.Dormant {
		b.WriteString("dormant\n")
	}
	return b.String()
}

// A program is a generated root module. One seed always makes the same series of choices, and
// an edit turns some of them the other way.
type program struct {
	random  *rand.Rand
	turned  []int
	choices int
	files   map[string]string // "" for a file that does not exist
}

func generate(seed uint64, turned ...int) *program {
	p := &program{random: rand.New(rand.NewPCG(seed, 0)), turned: turned, files: map[string]string{}}
	p.module("root", 2)
	p.files["root/terraform.tfvars"] = p.either("", "a = "+p.either(`"x"`, `"y"`))
	return p
}

func (p *program) either(a, b string) string {
	p.choices++
	if (p.random.IntN(2) == 0) == slices.Contains(p.turned, p.choices-1) {
		return a
	}
	return b
}

func (p *program) pick(options ...string) string { return options[p.random.IntN(len(options))] }

// A module is one under construction. It knows what a new block may refer to.
type module struct {
	*program
	dir                       string
	values, resources, blocks []string
}

func (p *program) module(dir string, depth int) {
	m := &module{program: p, dir: dir, values: []string{"var.a", "var.b", "path.module"}}
	p.files[dir+"/data.txt"] = p.either("one", "two")
	m.add("main.tf", `variable "a" {`, "type = "+p.either("any", "string"), "default = "+p.either("1", "2"), "}")
	m.add("main.tf", `variable "b" {`, p.either("", `default = "b"`), "}")
	if depth == 2 {
		m.add("main.tf", `provider "aws" {`, "region = "+p.either(`"eu-west-1"`, "var.a"), "}")
		m.add("main.tf", `provider "aws" {`, `alias = "far"`, "region = "+p.either(`"us-east-1"`, "var.b"), "}")
	}
	for n := range 3 + 2*depth {
		name := fmt.Sprint("n", n)
		switch kind := p.random.IntN(8); {
		case kind == 0:
			m.add("main.tf", "locals {", name+" = "+m.value(), "}")
			m.values = append(m.values, "local."+name)
		case kind == 1:
			m.add("main.tf", `data "aws_vpc" "`+name+`" {`, "cidr_block = "+m.value(), m.dependsOn(), "}")
			m.values = append(m.values, "data.aws_vpc."+name+".id")
		case kind <= 3 && depth > 0:
			m.call(name, depth)
		default:
			m.resource(name)
		}
	}
	m.add("outputs.tf", `output "a" {`, "value = "+m.value(), m.dependsOn(), "}", `output "b" {`, "value = "+m.value(), "}")
}

func (m *module) add(file string, lines ...string) {
	m.files[m.dir+"/"+file] += strings.Join(lines, "\n") + "\n"
}

// value prefers the latest declarations, so that references form chains.
func (m *module) value() string {
	ref := m.pick(m.values[max(0, len(m.values)-5):]...)
	switch m.random.IntN(12) {
	case 0:
		return m.either(ref, m.pick(m.values...))
	case 1:
		return m.either(`"p"`, `"q"`)
	case 2:
		return m.pick(`file("${path.module}/data.txt")`, `file("${path.module}/${var.b}.txt")`, `filemd5("${path.module}/outputs.tf")`)
	case 3:
		return fmt.Sprintf(`(%s == "x" ? "yes" : %s)`, ref, m.pick(m.values...))
	case 4:
		return "jsonencode(" + ref + ")"
	default:
		return ref
	}
}

// repetition returns a meta-argument, the key of one instance, and a value for the body.
func (m *module) repetition() (meta, key, element string) {
	switch m.random.IntN(8) {
	case 0:
		list := `["k", ` + m.either(`"j", `, "") + m.value() + "]"
		return "count = length(" + list + ")", "[0]", list + "[count.index]"
	case 1:
		return "for_each = { k = " + m.value() + m.either(", j = 1", "") + " }", `["k"]`, "each.value"
	case 2:
		return "count = " + m.value() + ` == "x" ? 2 : 1`, "[0]", m.value()
	default:
		return "", "", m.value()
	}
}

func (m *module) dependsOn() string {
	if len(m.blocks) == 0 || m.random.IntN(2) == 0 {
		return ""
	}
	return m.either("", "depends_on = ["+m.pick(m.blocks...)+"]")
}

func (m *module) call(name string, depth int) {
	meta, key, element := m.repetition()
	source := m.pick(`"./`+name+`"`, `"./`+name+`"`, `"./`+name+`"`, `"example/remote/aws"`)
	m.add("main.tf", `module "`+name+`" {`, "source = "+source, meta, "a = "+element, m.either("", "b = "+m.value()),
		m.dependsOn(), m.either("", "providers = { aws = aws.far }"), "}")
	m.module(m.dir+"/"+name, depth-1)
	address := "module." + name
	m.blocks = append(m.blocks, address)
	m.values = append(m.values, address+key+".a", m.pick(address+key+".b", "values("+address+key+")[1]"))
}

func (m *module) resource(name string) {
	kinds := [][3]string{{"terraform_data", "triggers_replace", "input"}, {"aws_s3_bucket", "bucket", "force_destroy"}, {"other_thing", "name", "size"}}
	kind := kinds[max(0, m.random.IntN(5)-2)]
	address := kind[0] + "." + name
	meta, key, element := m.repetition()
	lifecycle := m.pick("", "", m.either("", "ignore_changes = ["+kind[1]+"]"))
	if len(m.resources) > 0 && m.random.IntN(3) == 0 {
		lifecycle += "\nreplace_triggered_by = [" + m.pick(m.resources...) + "]"
	}
	body := fmt.Sprintf("{\n%s\n%s = %s\n%s = %s\nlifecycle {\n%s\n}\n}\n", meta, kind[1], element, kind[2], m.value(), lifecycle)
	stays, renamed := fmt.Sprintf("resource %q %q %s", kind[0], name, body), fmt.Sprintf("resource %q %q %s", kind[0], name+"_new", body)
	moved := "moved {\nfrom = " + address + "\nto = " + address + "_new\n}\n"
	if m.random.IntN(4) == 0 { // nothing refers to this one, so it may go
		m.files[m.dir+"/"+name+".tf"] = m.either(stays, m.pick("", renamed, renamed+moved, "removed {\nfrom = "+address+"\n}\n",
			renamed+"import {\nid = \"i\"\nto = "+address+"_new\n}\n", stays+renamed))
		return
	}
	m.add("main.tf", stays)
	if m.random.IntN(6) == 0 {
		m.files[m.dir+"/"+name+"_override.tf"] = m.either("", fmt.Sprintf("resource %q %q {\n%s = %s\n}\n", kind[0], name, m.pick(kind[1:]...), m.value()))
	}
	m.blocks, m.resources = append(m.blocks, address), append(m.resources, address, address+key+"."+kind[2])
	m.values = append(m.values, address+key+".id", address+key+"."+m.pick(kind[1], kind[2], "output"))
}
