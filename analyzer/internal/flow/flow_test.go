package flow_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/flow"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const declarations = `
variable "list" { type = list(string) }
variable "map" { type = map(string) }
variable "set" { type = set(string) }
variable "any" {}
resource "t" "other" {}
locals {
  names = keys(var.map)
  a     = local.b
  b     = local.a
}
module "child" {
  source = "./child"
  in     = var.map
}
`

// flowOf returns the flow of an argument in a counted resource.
func flowOf(t *testing.T, expr string) analyzer.Flow {
	t.Helper()
	dir := vfs.Resolve(vfs.Disk{}, vfs.Name(t.TempDir()))
	m, err := (&scope.Loader{Fence: vfs.Fence{Roots: []string{dir}}, FS: vfs.NewOverlay(vfs.Disk{}, map[string][]byte{
		path.Join(dir, "main.tf"):       fmt.Appendf(nil, "%sresource \"t\" \"r\" {\n count = length(var.list)\n ask = %s\n}", declarations, expr),
		path.Join(dir, "child/main.tf"): []byte("variable \"in\" {}\noutput \"values\" { value = values(var.in) }"),
	})}).Load(dir)
	if err != nil || m.Partial {
		t.Fatalf("%s does not load: %v", expr, err)
	}
	analysis := flow.New(flow.Env{
		Eval: eval.New().Value, Usual: eval.NewWithDefaults().Value,
		Pass:     func(*scope.Frame) *analyzer.Pass { return &analyzer.Pass{MayCall: func(string) bool { return true }} },
		Rendered: func(*scope.Frame, hclsyntax.Expression) (*analyzer.Block, []hclsyntax.Expression) { return nil, nil },
	})
	return analysis.Of(scope.NewFrames(m, nil, nil)[0], m.Resource("resource", "t", "r").Attr("ask").Expr)
}

func kinds(sources []analyzer.Source) string {
	names := map[analyzer.Kind]string{
		analyzer.Written: "written", analyzer.Input: "input", analyzer.Keys: "keys", analyzer.Set: "set", analyzer.Sorted: "sorted",
		analyzer.Product: "product", analyzer.Remote: "remote", analyzer.Position: "position", analyzer.Pick: "pick",
		analyzer.Length: "length", analyzer.Ref: "ref", analyzer.Literal: "literal", analyzer.Volatile: "volatile",
	}
	var all []string
	for _, s := range sources {
		all = append(all, strings.TrimSuffix(names[s.Kind]+":"+s.Attr, ":"))
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

func TestShapeAndOrder(t *testing.T) {
	for expr, want := range map[string]struct {
		shape analyzer.Shape
		order string
	}{
		`["a", "b"]`:                       {analyzer.ShapeList, "written"},
		`var.list`:                         {analyzer.ShapeList, "input"},
		`split(",", var.any)`:              {analyzer.ShapeList, "input"},
		`local.names`:                      {analyzer.ShapeList, "keys"},
		`[for k, v in var.map : v]`:        {analyzer.ShapeList, "keys"},
		`module.child.values`:              {analyzer.ShapeList, "keys"},
		`tolist(var.set)`:                  {analyzer.ShapeList, "set"},
		`sort(var.list)`:                   {analyzer.ShapeList, "sorted"},
		`setproduct(var.list, var.list)`:   {analyzer.ShapeList, "product"},
		`concat(var.list, local.names)`:    {analyzer.ShapeList, "input keys"},
		`var.any ? var.list : local.names`: {analyzer.ShapeList, "input keys"},
		`true ? var.list : local.names`:    {analyzer.ShapeList, "input"},
		`range(3)`:                         {analyzer.ShapeList, ""},
		`length(var.list)`:                 {analyzer.ShapeScalar, ""},
		`null`:                             {analyzer.ShapeNull, ""},
		`local.a`:                          {analyzer.ShapeUnknown, ""},
	} {
		if f := flowOf(t, expr); f.Shape() != want.shape || kinds(f.Order()) != want.order {
			t.Errorf("%s has shape %d and order %q, want %v", expr, f.Shape(), kinds(f.Order()), want)
		}
	}
}

func TestIsAndUses(t *testing.T) {
	for expr, want := range map[string]struct {
		is, uses string
		complete bool
	}{
		`"a"`:                              {"literal", "", true},
		`t.other.id`:                       {"ref:id", "ref:id", true},
		`t.other.nic[0].id`:                {"ref:nic.id", "ref:nic.id", true},
		`"x-${t.other.id}"`:                {"", "ref:id", false},
		`var.any ? t.other.id : "a"`:       {"literal ref:id", "ref:id", true},
		`coalesce(var.any, t.other.id)`:    {"ref:id", "ref:id", false},
		`{ a = t.other.id, b = uuid() }.a`: {"ref:id", "ref:id", true},
		`md5(timestamp())`:                 {"", "volatile:timestamp", false},
		`split(",", t.other.id)[0]`:        {"ref:id", "ref:id", false},
		`yamldecode("{a: {b: x}}").a.b`:    {"literal", "", true},
		`values(yamldecode("{a: x}"))[0]`:  {"literal", "", true},
		`count.index`:                      {"position", "position", true},
		`length(var.list)`:                 {"length", "length", false},
		`local.a`:                          {"", "", false},
	} {
		if f := flowOf(t, expr); kinds(f.Is()) != want.is || kinds(f.Uses()) != want.uses || f.Complete() != want.complete {
			t.Errorf("%s is %q and uses %q, complete %v, want %v", expr, kinds(f.Is()), kinds(f.Uses()), f.Complete(), want)
		}
	}
}

func TestKeysOfAMap(t *testing.T) {
	for expr, fromPosition := range map[string]bool{
		`{ for i, v in var.list : i => v }`:               true,
		`{ for i, v in var.list : "${v}-${i}" => v }`:     true,
		`zipmap(range(length(var.list)), var.list)`:       true,
		`merge({ for i, v in local.names : i => v }, {})`: true,
		`{ for i, v in var.list : v => i }`:               false,
		`{ for k, v in var.map : k => v }`:                false,
		`{ for k, v in var.set : k => v }`:                false,
	} {
		if got := len(flowOf(t, expr).Key().Uses(analyzer.Position)) > 0; got != fromPosition {
			t.Errorf("the keys of %s use a position: %v", expr, got)
		}
	}
}
