package scope

import "testing"

func TestStaticSource(t *testing.T) {
	const definitions = `
variable "dir" { default = "./a" }
variable "unset" {}
locals {
  at    = { lib = "./lib", version = 2 }
  cycle = local.cycle
  twice = "${local.twice}${local.twice}"
}
`
	for source, want := range map[string]Static{
		`"./x"`: {"./x", true, false},
		`"${local.at.lib}/v${local.at["version"]}"`: {"./lib/v2", true, false},
		`var.dir`: {"./a", true, true},
		`var.dir == "./a" ? local.at.lib : "./b"`: {"./lib", true, true},
		`var.unset`:    {"", false, true},
		`lower("./X")`: {},
		`local.cycle`:  {},
		`local.twice`:  {},
	} {
		m := loadTree(t, tree{"main.tf": definitions + "module \"m\" {\n  source = " + source + "\n}\n"})
		if got := NewFrames(m, nil, nil)[0].Static(m.Calls["m"], "source"); got != want {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
}
