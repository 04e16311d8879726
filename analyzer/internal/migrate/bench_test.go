package migrate_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"
)

// layouts place the nth block with its variable, and return its address up to the resource.
var layouts = map[string]func(all files, n int, code string) (module string){
	"one-file": func(all files, _ int, code string) string {
		all["main.tf"] += code
		return ""
	},
	"files": func(all files, n int, code string) string {
		all[fmt.Sprintf("b%d.tf", n)] = code
		return ""
	},
	"modules": func(all files, n int, code string) string {
		all[fmt.Sprintf("m%d/main.tf", n)] = code
		all["main.tf"] += fmt.Sprintf("module \"m%[1]d\" {\n  source = \"./m%[1]d\"\n}\n\n", n)
		return fmt.Sprintf("module.m%d", n)
	},
}

// manyBlocks returns a root with blocks of five instances, each with a switch and an output, and its state.
func manyBlocks(layout string, blocks int) (all files, state string) {
	const code = `variable "names_@" {
  default = ["e-@", "a-@", "d-@", "b-@", "c-@"]
}

variable "on_@" {
  default = true
}

resource "aws_x" "y_@" {
  count = var.on_@ ? length(var.names_@) : 0
  name  = var.names_@[count.index]
}

output "ids_@" {
  value = aws_x.y_@[*].id
}

`
	all = files{}
	var resources []string
	for n := range blocks {
		module := layouts[layout](all, n, strings.ReplaceAll(code, "@", fmt.Sprint(n)))
		var instances []string
		for i, name := range "eadbc" {
			instances = append(instances, fmt.Sprintf(`{"index_key": %d, "attributes": {"name": "%c-%d"}}`, i, name, n))
		}
		resources = append(resources, fmt.Sprintf(`{"module": %q, "mode": "managed", "type": "aws_x", "name": "y_%d", "instances": [%s]}`, module, n, strings.Join(instances, ",")))
	}
	return all, `{"version": 4, "resources": [` + strings.Join(resources, ",") + `]}`
}

var evidenceFlags = map[string][]string{"base": {"--base", "main"}, "state": {"--state", "-"}}

// BenchmarkBlocks reports the time for 100 blocks as a multiple of that for 10, and for 300 as one
// of that for 100. The bytes that are allocated show the same without git's fixed cost or any noise.
func BenchmarkBlocks(b *testing.B) {
	for _, layout := range []string{"one-file", "files", "modules"} {
		for _, mode := range []string{"base", "state"} {
			b.Run(layout+"/"+mode, func(b *testing.B) {
				var took, allocated [3]float64
				for i, blocks := range []int{10, 100, 300} {
					content, state := manyBlocks(layout, blocks)
					p := newProject(b, content)
					var before, after runtime.MemStats
					runtime.ReadMemStats(&before)
					for range b.N {
						start := time.Now()
						p.run(state, append([]string{"migrate", "--diff"}, evidenceFlags[mode]...)...).want(0, "would migrate")
						if d := time.Since(start).Seconds(); took[i] == 0 || d < took[i] {
							took[i] = d
						}
					}
					runtime.ReadMemStats(&after)
					allocated[i] = float64(after.TotalAlloc - before.TotalAlloc)
				}
				b.ReportMetric(1000*took[1], "ms/100")
				b.ReportMetric(took[1]/took[0], "time-100/10")
				b.ReportMetric(took[2]/took[1], "time-300/100")
				b.ReportMetric(allocated[1]/allocated[0], "bytes-100/10")
				b.ReportMetric(allocated[2]/allocated[1], "bytes-300/100")
			})
		}
	}
}
