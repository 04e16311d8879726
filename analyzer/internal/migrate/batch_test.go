package migrate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/internal/migratetest"
)

func TestBatchWritesWhatSingleRunsWrite(t *testing.T) {
	f := migratetest.Families(8)[0]
	p := newProject(t, f.Files)
	p.run("", append([]string{"migrate", "--base", "main"}, f.Args...)...).want(0, "Wrote")
	together := p.git("diff")
	p.git("checkout", "--", ".")
	for _, address := range f.Args[1:] {
		p.run("", "migrate", "--base", "main", address).want(0, "Wrote")
	}
	if apart := p.git("diff"); apart != together {
		t.Errorf("together:\n%s\napart:\n%s", together, apart)
	}
}

func listBlock(name, count, body string) string {
	return fmt.Sprintf("locals {\n  %[1]s = [\"q\", \"p\"]\n}\nresource \"aws_x\" %[1]q {\n  count = %[2]s\n  name  = local.%[1]s[count.index]\n  %[3]s\n}\n",
		name, strings.ReplaceAll(count, "N", "length(local."+name+")"), body)
}

func TestBatch(t *testing.T) {
	for _, c := range []struct {
		name, code string
		declined   string
		want       []string
	}{
		{
			"one that only the comparison refuses",
			listBlock("a", "N", "") + listBlock("b", "N", "") + listBlock("c", "N", "") + listBlock("d", "N", "") +
				"locals {\n  numbered = [for i, v in [\"q\", \"p\"] : { name = v, n = i }]\n}\n" +
				"resource \"aws_x\" \"bad\" {\n  count = length(local.numbered)\n  name = local.numbered[count.index].name\n  n = local.numbered[count.index].n\n}\n" +
				listBlock("e", "N", ""),
			"aws_x.bad", []string{`aws_x.a["q"]`, `aws_x.d["q"]`, `aws_x.e["q"]`},
		},
		{
			"switches that exclude each other",
			"variable \"on\" {}\n" + listBlock("a", "var.on ? N : 0", "") + listBlock("b", "var.on ? 0 : N", "") + listBlock("c", "var.on ? N : 0", ""),
			"", []string{`aws_x.a["q"]`, `aws_x.b["q"]`, `aws_x.c["q"]`},
		},
		{
			"a switch that chooses the list of another",
			"variable \"on\" {\n  default = false\n}\n" + listBlock("a", "var.on ? N : 0", "") +
				strings.Replace(listBlock("b", "N", ""), `["q", "p"]`, `var.on ? ["x", "y"] : ["y", "x"]`, 1),
			"", []string{"from = aws_x.b[0]\n  to   = aws_x.b[\"y\"]"},
		},
		{
			"one table of slots for two blocks",
			listBlock("a", "N", "n = count.index") + "resource \"aws_x\" \"b\" {\n  count = length(local.a)\n  name = local.a[count.index]\n  n = 1 + count.index\n}\n",
			"", []string{"n = local.a_slots[each.key]", "n = 1 + local.a_slots[each.key]"},
		},
		{
			"a reference from one to another",
			listBlock("a", "N", "peer = aws_x.b[1].id") + listBlock("b", "N", ""),
			"", []string{"peer = aws_x.b[local.b[1]].id", `aws_x.a["q"]`},
		},
		{
			"a local value that two stop using",
			"locals {\n  m = { q = 1, p = 2 }\n  names = keys(local.m)\n}\n" +
				"resource \"aws_x\" \"a\" {\n  count = length(local.names)\n  name = local.names[count.index]\n}\n" +
				"resource \"aws_x\" \"b\" {\n  count = length(local.names)\n  name = local.names[count.index]\n}\n",
			"", []string{"p = 2 }\n}\n"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, files{"main.tf": c.code})
			got := p.run("", "migrate", "--base", "main")
			if c.declined == "" {
				got.want(0, "Wrote")
			} else {
				got.want(1, "declined "+c.declined+"\n")
			}
			for _, want := range c.want {
				if !strings.Contains(p.read("main.tf"), want) {
					t.Errorf("no %q in:\n%s", want, p.read("main.tf"))
				}
			}
		})
	}
}

// The inner block is as deep as the call by its first address, and lies in that call by another.
func TestBatchKeepsACallApartFromItsBlocks(t *testing.T) {
	p := newProject(t, files{
		"main.tf":   "module \"a\" {\n  source = \"./c\"\n}\nmodule \"b\" {\n  source = \"./b\"\n}\n",
		"b/main.tf": "locals {\n  l = [\"n\", \"m\"]\n}\nmodule \"c\" {\n  source = \"../c\"\n  count = length(local.l)\n  tag = local.l[count.index]\n}\n",
		"c/main.tf": "variable \"tag\" {\n  default = \"\"\n}\n" + listBlock("y", "N", "tag = var.tag"),
	})
	p.run("", "migrate", "--base", "main", "module.b.module.c", "module.a.aws_x.y").want(0, "with 6 moved blocks")
}

func TestManyBlocks(t *testing.T) {
	for layout := range layouts {
		content, state := manyBlocks(layout, 12)
		p := newProject(t, content)
		for mode, flags := range evidenceFlags {
			got := p.run(state, append([]string{"migrate", "--diff"}, flags...)...)
			if got.want(0, ""); strings.Count(got.output, "+moved {") != 60 {
				t.Errorf("%s, %s:\n%s", layout, mode, got.output)
			}
		}
	}
}
