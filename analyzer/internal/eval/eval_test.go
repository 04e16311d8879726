package eval_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

type files = map[string]string

func load(t *testing.T, dir string) *scope.Module {
	t.Helper()
	name, err := vfs.Disk{}.RealPath(vfs.Name(dir))
	if err != nil {
		t.Fatal(err)
	}
	m, err := (&scope.Loader{FS: vfs.Disk{}, Fence: vfs.Fence{Roots: []string{name}}}).Load(name)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range m.Files {
		if f.Err != nil {
			t.Fatal(f.Err.Message)
		}
	}
	return m
}

func frames(t *testing.T, content files, inputs ...scope.Input) []*scope.Frame {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return scope.NewFrames(load(t, dir), inputs, nil)
}

func parse(t *testing.T, text string) hclsyntax.Expression {
	t.Helper()
	expr, err := syntax.ParseExpression("", []byte(text))
	if err != nil {
		t.Fatalf("%s: %s", text, err.Message)
	}
	return expr
}

// show prints a value with (unknown) for each unknown.
func show(v cty.Value) string { return value.FromCty(v).String() }

var project = files{
	"main.tf": `
variable "given" { default = "default" }
variable "names" { default = ["a"] }
variable "open" {}
variable "secret" {
  default   = ["hunter2"]
  sensitive = true
}
locals {
  a = local.b
  b = try(local.a, "caught")
}
resource "x" "one" {}
data "x" "found" {}
module "child" {
  source = "./child"
  zones  = ["b", "a", "b"]
  rules  = [{ name = "r", extra = 1 }]
  tier   = null
  back   = module.child.first
  script = "${path.module}/top.txt"
}
module "remote" { source = "a/b/c" }`,
	"terraform.tfvars": `names = ["from", "tfvars"]`,
	"top.txt":          "top",
	"child/own.txt":    "own",
	"child/main.tf": `
variable "zones" { type = set(string) }
variable "rules" {
  type = list(object({ name = string, port = optional(number, 80), tls = optional(object({ on = optional(bool, true) }), {}) }))
}
variable "tier" {
  default  = "small"
  nullable = false
}
variable "back" {}
variable "script" {}
output "first" { value = tolist(var.zones)[0] }
output "second" { value = var.back }`,
}

func TestChecking(t *testing.T) {
	all := frames(t, project, scope.Input{Name: "given", Value: "flag"}, scope.Input{Name: "secret", Value: "s"})
	for _, c := range []struct {
		frame      int
		expr, want string
	}{
		{0, `[var.given, var.names, var.secret, x.one.id, count.index, each.value]`, `["flag"` + strings.Repeat(", (unknown)", 5) + "]"},
		{0, `[false && var.open, var.open && false, var.open || true, true && var.open]`, `[false, false, true, (unknown)]`},
		{0, `merge({a = var.open}, {b = 1})`, `{a = (unknown), b = 1}`},
		{0, `[try(nosuch(1), "a"), try(file("absent"), "a"), try([var.open.x], [])]`, `[(unknown), (unknown), (unknown)]`},
		{0, `local.b`, `(unknown)`},
		{0, `[module.child.second, module.remote.out]`, `["a", (unknown)]`},
		{1, `[var.zones, var.tier]`, `[["a", "b"], "small"]`},
		{1, `var.rules`, `[{name = "r", port = 80, tls = {on = true}}]`},
		{1, `[path.module, path.root, file("${path.module}/own.txt"), file(var.script)]`, `[".", "..", "own", "top"]`},
	} {
		if got := show(eval.New().Value(all[c.frame], parse(t, c.expr))); got != c.want {
			t.Errorf("%s = %s, want %s", c.expr, got, c.want)
		}
	}
}

// Frames share the values of definitions, but each sees paths from its own directory.
func TestPathsAreNotShared(t *testing.T) {
	all := frames(t, map[string]string{
		"main.tf": `locals {
  here  = path.module
  whole = module.other
}
module "other" { source = "./other" }
module "child" {
  source = "./child"
  paths  = [local.here, module.other.here, local.whole.here]
}`,
		"other/main.tf":  `output "here" { value = path.module }`,
		"child/child.tf": `variable "paths" {}`,
	})
	e := eval.New()
	if got, want := show(e.Value(all[0], parse(t, `[local.here, local.whole.here]`))), `[".", "other"]`; got != want {
		t.Errorf("in the caller: got %s, want %s", got, want)
	}
	if got, want := show(e.Value(all[2], parse(t, `var.paths`))), `["..", "../other", "../other"]`; got != want {
		t.Errorf("in the child: got %s, want %s", got, want)
	}
}

func TestRoot(t *testing.T) {
	root := eval.NewRoot(frames(t, project)[0])
	for expr, want := range map[string]string{
		`[var.given, var.names]`:                           `["default", ["from", "tfvars"]]`,
		`flatten([x.one.id, [data.x.found.ids[0] == ""]])`: `[x.one.id, (unknown)]`,
		`[for s in var.secret : upper(s)]`:                 `(sensitive)`,
		`concat(["a"], ["${var.secret[0]}!"])`:             `["a", (sensitive)]`,
		`{(var.secret[0]) = 1}`:                            `(sensitive)`,
		`sort(["a", var.secret[0]])`:                       `["a", (sensitive)]`,
		`jsondecode(jsonencode({a = var.secret}))`:         `(sensitive)`,
		`lookup({hunter2 = "yes"}, var.secret[0], "no")`:   `(sensitive)`,
		`nonsensitive(var.secret)[0] == "hunter2"`:         `true`,
	} {
		if got := root.Value(parse(t, expr)).Value.String(); got != want {
			t.Errorf("%s = %s, want %s", expr, got, want)
		}
	}
}

func TestCausesAndSources(t *testing.T) {
	root := eval.NewRoot(frames(t, project)[0])
	result := root.Value(parse(t, `concat(data.x.found.ids, var.open, [x.one.id], module.remote.out, var.names, [file("top.txt")])`))
	var got []string
	for _, cause := range result.Value.Causes() {
		got = append(got, fmt.Sprint(int(cause.Reason), cause.Name))
	}
	for _, source := range result.Sources() {
		got = append(got, source.Name+"@"+filepath.Base(source.Range.Filename))
	}
	want := []string{
		fmt.Sprint(int(value.Unset), "var.open"), fmt.Sprint(int(value.Data), "data.x.found"), fmt.Sprint(int(value.Remote), "module.remote"),
		fmt.Sprint(int(value.Computed), "x.one"), "var.names@terraform.tfvars", "@top.txt",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLegacy(t *testing.T) {
	root := eval.NewRoot(frames(t, files{"main.tf": `
variable "on" { default = "true" }
variable "l" {
  type    = "list"
  default = ["a", "b"]
}`})[0])
	expr := `list(var.on * 3, 7 / 2, var.on == 1, 1 ? "y" : "n", ["${var.l}", "c"], map("k", "v"))`
	if got, want := root.Value(parse(t, expr)).Value.String(), `[3, 3, true, "y", ["a", "b", "c"], {k = "v"}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestExpand(t *testing.T) {
	for body, want := range map[string]string{
		``: `known x.y`,
		`count = length(local.l)` + "\n a = local.l[count.index]":                      `known x.y[0]="b" x.y[1]=x.one.id`,
		`for_each = toset(["b", "a"])`:                                                 `known x.y["a"] x.y["b"]`,
		`for_each = {for i, v in local.l : i => v}`:                                    `known x.y["0"] x.y["1"]`,
		`count = var.open ? length(local.l) : 0`:                                       `assumed x.y[0] x.y[1]`,
		`count = length(var.open ? local.l : [])`:                                      `assumed x.y[0] x.y[1]`,
		`for_each = {for i, v in local.l : i => v if var.open}`:                        `assumed x.y["0"] x.y["1"]`,
		`count = length(concat(var.open ? ["a"] : [], local.l))`:                       `unknown`,
		`for_each = toset(local.l)`:                                                    `unknown`,
		`for_each = ["a"]`:                                                             `unknown`,
		`count = 1000000000`:                                                           `unknown`,
		`count = core::length(local.l)` + "\n a = core::element(local.l, count.index)": `known x.y[0]="b" x.y[1]=x.one.id`,
		`lifecycle { enabled = true }`:                                                 `known x.y`,
		`lifecycle { enabled = x.one == null }`:                                        `known`,
		`lifecycle { enabled = var.open }`:                                             `assumed x.y`,
		`count = length(x.y)`:                                                          `unknown`,
	} {
		top := frames(t, files{"main.tf": "variable \"open\" {}\nresource \"x\" \"one\" {}\nlocals { l = [\"b\", x.one.id] }\n" +
			"resource \"x\" \"y\" {\n" + body + "\n}\n"})[0]
		block := top.Module.Resource("resource", "x", "y")
		x := eval.NewRoot(top).Expand(block)
		got := "unknown"
		if x.Known {
			got = "known"
		} else if x.Assumed {
			got = "assumed"
		}
		for _, instance := range x.Instances {
			got += " " + instance.Address.String()
			for _, pick := range instance.Picks(eval.Selections(top.Module, block)) {
				got += "=" + pick.Value.String()
			}
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

func TestDisabledBlocksAreNull(t *testing.T) {
	top := frames(t, files{"child/main.tf": `output "o" { value = "v" }`, "main.tf": `
variable "open" {}
module "on" {
  source = "./child"
  lifecycle { enabled = true }
}
module "off" {
  source = "./child"
  lifecycle { enabled = false }
}
module "either" {
  source = "./child"
  lifecycle { enabled = var.open }
}`})[0]
	for expr, want := range map[string]string{
		`[try(module.on.o, "-"), module.on != null]`:                             `["v", true]`,
		`[try(module.off.o, "-"), module.off != null, module.off[*].o]`:          `["-", false, []]`,
		`[try(module.either.o, "-"), module.either != null, module.either[*].o]`: `[(unknown), (unknown), (unknown)]`,
	} {
		if got := eval.NewRoot(top).Value(parse(t, expr)).Value.String(); got != want {
			t.Errorf("%s = %s, want %s", expr, got, want)
		}
	}
	if got := show(eval.New().Value(top, parse(t, `[module.on.o, try(module.off.o, "-")]`))); got != `["v", (unknown)]` {
		t.Errorf("a check sees %s", got)
	}
}

func TestFileset(t *testing.T) {
	top := frames(t, files{"main.tf": "", "p/a.json": "", "p/b.json": "", "real/deep/c.json": "", "broken/a.json": "", "out/a.json": "", "loop/a.json": ""})[0]
	for link, target := range map[string]string{
		"p/link": "../real", "p/d.json": "a.json", "broken/b.json": "nowhere", "out/link": t.TempDir(), "loop/again": ".",
	} {
		if err := os.Symlink(target, filepath.Join(vfs.OSPath(top.Module.Dir), link)); err != nil {
			t.Skip(err)
		}
	}
	for args, want := range map[string]string{
		`".", "/p/*.json"`:       `["p/a.json", "p/b.json", "p/d.json"]`,
		`"p", "**"`:              `["a.json", "b.json", "d.json", "link/deep/c.json"]`,
		`"p", "*/*/*"`:           `["link/deep/c.json"]`,
		`"p/link", "**/c.json"`:  `["deep/c.json"]`,
		`"p", "[^a].json"`:       `["b.json", "d.json"]`,
		`"p", "[!a].txt"`:        `[]`,
		`"p", "[!a].json"`:       `(unknown)`, // a.json to Terraform, and the others to OpenTofu
		`"p", "{a,{b,d}}.json"`:  `(unknown)`,
		`"p", "{a.json,link/*}"`: `(unknown)`,
		`"broken", "a*"`:         `["a.json"]`,
		`"broken", "*"`:          `(unknown)`,
		`"out", "*.json"`:        `["a.json"]`,
		`"out", "**/*.json"`:     `(unknown)`,
		`"loop", "**"`:           `(unknown)`,
	} {
		if got := eval.NewRoot(top).Value(parse(t, `try(fileset(`+args+`), "caught")`)).Value.String(); got != want {
			t.Errorf("fileset(%s) = %s, want %s", args, got, want)
		}
	}
}

func TestWhatCannotBeEvaluatedIsNotCaught(t *testing.T) {
	root := eval.NewRoot(frames(t, project)[0])
	for _, expr := range []string{
		`provider::aws::arn_parse("a")`, `textencodebase64("a", "UTF-16LE")`, `filemd5("absent.zip")`, `cidrsubnets("2001:db8::/32", 48)`,
		`alltrue(var.open)`, `sum(["1e9999"])`, `signum("1e9999")`, `cidrhost("10.0.0.0/8", "1e9999")`,
	} {
		if v := root.Value(parse(t, "can("+expr+")")).Value; v.Known() {
			t.Errorf("can(%s) = %s", expr, v)
		}
	}
}

// Before 1.12, Terraform evaluates both sides of && and ||.
func TestTryDependsOnNoVersion(t *testing.T) {
	root := eval.NewRoot(frames(t, project)[0])
	for expr, want := range map[string]string{
		`false && [][0]`:                  `false`,
		`try(false && [][0], false)`:      `false`,
		`try(true || [][0], false)`:       `(unknown)`,
		`can(try(true || [][0], false))`:  `true`,
		`element(["a", "b"], -1)`:         `"b"`,
		`try(element(["a", "b"], -1), 0)`: `(unknown)`,
	} {
		if got := root.Value(parse(t, expr)).Value.String(); got != want {
			t.Errorf("%s = %s, want %s", expr, got, want)
		}
	}
}
