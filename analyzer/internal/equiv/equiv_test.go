package equiv

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// The comparison is the safety net, so it must be seen to catch each wrong rewrite.
func TestComparisonCatchesWrongRewrites(t *testing.T) {
	const before = `locals { ports = [443, 80] }
resource "t" "x" {
  count = length(local.ports)
  port  = local.ports[count.index]
}
resource "t" "all" { ids = join(",", t.x[*].id) }
output "first" { value = try(t.x[0].id, null) }`
	const after = `locals { ports = [443, 80] }
resource "t" "x" {
  for_each = { for p in local.ports : p => p }
  port     = each.value
}
resource "t" "all" { ids = join(",", [for p in local.ports : t.x[p].id]) }
output "first" { value = try(t.x[local.ports[0]].id, null) }`

	for _, c := range []struct{ name, right, wrong, keys, want string }{
		{"the right one", "", "", "443 80", ""},
		{"objects swapped", "", "", "80 443", "its port would differ"},
		{"a number turned into a string", "each.value", "each.key", "443 80", "its port would differ"},
		{"an instance lost", "p => p", "p => p if p > 80", "443 80", "its instances would differ"},
		{"ids in another order", "for p in local.ports : t.x", "for p in reverse(local.ports) : t.x", "443 80", "its ids would differ"},
		{"a reference left in try", "t.x[local.ports[0]]", "t.x[0]", "443 80", "its value would differ"},
		{"the wrong instance", "local.ports[0]", "local.ports[1]", "443 80", "its value would differ"},
	} {
		t.Run(c.name, func(t *testing.T) {
			old, now := load(t, before), load(t, strings.Replace(after, c.right, c.wrong, 1))
			claim := Claim{Renamed: map[string]addrs.Address{}, Members: []*analyzer.Block{old.Module.Resource("resource", "t", "x")}}
			for i, key := range strings.Fields(c.keys) {
				from := addrs.Address{{Type: "t", Name: "x", Key: addrs.IntKey(i)}}
				claim.Renamed[from.String()] = from.WithKey(addrs.StringKey(key))
			}
			err := Modules(claim, []*eval.Module{eval.NewRoot(old)}, []*eval.Module{eval.NewRoot(now)})
			if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func load(t *testing.T, src string) *scope.Frame {
	t.Helper()
	dir := vfs.Resolve(vfs.Disk{}, vfs.Name(t.TempDir()))
	loader := &scope.Loader{FS: vfs.NewOverlay(vfs.Disk{}, map[string][]byte{dir + "/main.tf": []byte(src)}), Fence: vfs.Fence{Roots: []string{dir}}}
	m, err := loader.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return scope.NewFrames(m, nil, nil)[0]
}
