package equiv

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// Acyclic fails if a dependency that only the frames after a rewrite have may lie on a
// cycle. An output of a module that cannot be read may depend on any of its arguments.
func Acyclic(before, after []*scope.Frame) error {
	old, now := dependencies(before), dependencies(after)
	for _, from := range slices.Sorted(maps.Keys(now)) {
		for _, to := range now[from] {
			if !slices.Contains(old[from], to) && now.reaches(to, from) {
				return obstacle.New(obstacle.Cycle, strings.TrimSuffix(from, expansion), strings.TrimSuffix(to, expansion))
			}
		}
	}
	return nil
}

// A graph lists what each block waits for, by address without keys. A call's own
// address stands for all that is in it.
type graph map[string][]string

// expansion follows the address of a call, for the step that makes its instances.
const expansion = " (expansion)"

func dependencies(frames []*scope.Frame) graph {
	g := graph{}
	var providers []string
	for _, b := range frames[0].Module.Blocks {
		if b.Type == "provider" {
			providers = append(providers, b.Address())
		}
	}
	for _, f := range frames {
		prefix := f.Prefix()
		call := strings.TrimSuffix(prefix, ".")
		for _, b := range f.Module.Blocks {
			node := prefix + b.Address()
			switch b.Type {
			case "terraform", "moved", "removed", "import", "check":
				continue
			case "module":
				g.addCall(f, b, providers)
			case "variable":
				if f.Parent != nil {
					g.addReferences(node, f.Parent, f.Argument(b.Labels[0]))
				}
			case "resource", "data", "ephemeral":
				name, _, _ := strings.Cut(b.Labels[0], "_")
				g.add(node, "provider."+name)
				fallthrough
			default:
				syntax.EachAttribute(b, func(_ string, expr hclsyntax.Expression) { g.addReferences(node, f, expr) })
			}
			if f.Parent != nil {
				g.add(call, node)
				g.add(node, call+expansion)
				if b.Type == "module" {
					g.add(node+expansion, call+expansion)
				}
			}
		}
	}
	return g
}

func (g graph) addCall(f *scope.Frame, call *analyzer.Block, providers []string) {
	node := f.Prefix() + call.Address()
	g.add(node, node+expansion)
	for _, a := range call.Attrs {
		if a.Name == "count" || a.Name == "for_each" || a.Name == "depends_on" {
			g.addReferences(node+expansion, f, a.Expr)
		} else {
			g.addReferences(node, f, a.Expr)
		}
	}
	if _, err := f.Child(call); err != nil {
		g.add(node+".output", node)
		g.add(node, providers...)
	}
}

func (g graph) addReferences(node string, f *scope.Frame, expr hclsyntax.Expression) {
	analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
		switch bound := f.Module.Bind(inner); bound.Target {
		case scope.Var:
			g.add(node, f.Prefix()+"var."+bound.Name)
		case scope.Local:
			g.add(node, f.Prefix()+"local."+bound.Name)
		case scope.Resource:
			g.add(node, f.Prefix()+bound.Block.Address())
		case scope.Call:
			g.add(node, f.Prefix()+bound.Block.Address()+output(f, bound))
		default:
		}
		return true
	})
}

// output returns what follows a call's address if a reference waits for one output only.
func output(f *scope.Frame, call scope.Binding) string {
	rest := call.Rest
	if len(rest) > 0 && call.Block.Repeated() {
		rest = rest[1:]
	}
	if len(rest) == 0 {
		return ""
	}
	if _, err := f.Child(call.Block); err != nil {
		return ".output"
	}
	return ".output." + scope.StepName(rest[0])
}

func (g graph) add(node string, waitsFor ...string) { g[node] = append(g[node], waitsFor...) }

func (g graph) reaches(from, to string) bool {
	seen := map[string]bool{from: true}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g[queue[0]] {
			if !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return seen[to]
}
