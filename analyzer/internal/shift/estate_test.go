package shift_test

import (
	"os"
	"strings"
	"testing"
)

func unit(source, inputs string) string {
	return block("terraform", `source = "`+source+`"`) + "inputs = { " + inputs + " }\n"
}

func TestWhatCannotBeComputed(t *testing.T) {
	const otherState = "notice: the state is looked for in another place after this change to its "
	backend := func(body string) files {
		return files{"main.tf": block("terraform", block(`backend "s3"`, body)) + `resource "r" "x" {}`}
	}
	remoteState := func(config string) files {
		return files{"m/main.tf": overVariable, "a/terragrunt.hcl": unit("../m", "") + block("remote_state", `backend = "s3"; config = { `+config+" }")}
	}
	dependent := func(inputs string) files {
		return files{
			"m/main.tf": overVariable, "n/main.tf": `variable "l" {}`, "v/terragrunt.hcl": unit("../n", inputs),
			"a/terragrunt.hcl": unit("../m", "l = dependency.v.inputs.l") + block(`dependency "v"`, `config_path = "../v"`),
		}
	}
	const unnamed = "notice: ...may read this file, under a name that depends on the environment variable ENV..."
	reading := func(code, name, content string) files {
		return files{"m/main.tf": overVariable, "live/a/terragrunt.hcl": code, name: content}
	}
	from := func(call string) string { return unit("../../m", "l = "+call+".l") }
	withFlags := func(arguments string) string {
		return block("terraform", `source = "../../m"; `+block(`extra_arguments "v"`, `commands = ["plan", "apply"]; `+arguments))
	}
	check(t, []scenario{
		{"a file named by the environment", reading(from(`yamldecode(file("../${get_env("ENV")}.yaml"))`), "live/prod.yaml", "l: [«a¦b»]"), unnamed},
		{"one beside the unit", reading(from(`yamldecode(file("${get_env("ENV")}.yaml"))`), "live/a/prod.yaml", "l: [«a¦b»]"), unnamed},
		{"a var file beside the unit", reading(withFlags(`optional_var_files = ["${get_terragrunt_dir()}/${get_env("ENV")}.tfvars"]`), "live/a/prod.tfvars", inserted), unnamed},
		{
			"a var file beside it that is named too",
			reading(withFlags(`optional_var_files = ["${get_terragrunt_dir()}/${get_env("ENV")}.tfvars", "${get_terragrunt_dir()}/all.tfvars"]`), "live/a/all.tfvars", "k = «1¦2»"), "",
		},
		{"a file of another kind", reading(from(`yamldecode(file("../${get_env("ENV")}.yaml"))`), "live/prod.txt", "«a¦b»"), ""},
		{"a file elsewhere", reading(from(`yamldecode(file("../${get_env("ENV")}.yaml"))`), "ci/prod.yaml", "«a¦b»"), ""},
		{"such a file in a parent", reading(from(`jsondecode(read_tfvars_file(find_in_parent_folders("${get_env("ENV")}.tfvars")))`), "prod.tfvars", inserted), unnamed},
		{"such a folder", reading(from(`read_terragrunt_config("${get_env("ENV")}/env.hcl").locals`), "x/y/env.hcl", block("locals", inserted)), unnamed},
		{"such an include", reading(block("include", `path = "../${get_env("ENV")}.hcl"`)+unit("../../m", ""), "live/prod.hcl", "inputs = { "+inserted+" }"), unnamed},
		{"such a var file", reading(withFlags(`optional_var_files = ["../${get_env("ENV")}.tfvars"]`), "live/prod.tfvars", inserted), unnamed},
		{"such a flag", reading(withFlags(`arguments = ["-var-file=../${get_env("ENV")}.tfvars"]`), "live/prod.tfvars", inserted), unnamed},
		{"backend key", backend(`key = "«a¦b»"`), otherState + "key,..."},
		{"backend locking", backend(`key = "a"; use_lockfile = «false¦true»`), ""},
		{"remote_state key", remoteState(`key = "«a¦b»"`), otherState + "key,..."},
		{"remote_state locking", remoteState(`key = "a", encrypt = «false¦true»`), ""},
		{"a dependency's input", dependent(inserted), "notice: cannot tell ... the inputs of ../v..."},
		{"a dependency's other input", dependent(`l = ["a"], k = «1¦2»`), ""},
		{"a Terraform stack", files{"m/main.tf": overVariable, "all.tfdeploy.hcl": block(`deployment "d"`, `inputs = { l = [«1¦2»] }`)}, "notice: ...does not read all.tfdeploy.hcl..."},
		{"a unit in JSON", files{"m/main.tf": overVariable, "a/terragrunt.hcl.json": `{"inputs": {"a": «1¦2»}}`}, "notice: ...does not read terragrunt.hcl.json..."},
		{"a stack", files{"m/main.tf": overVariable, "a/terragrunt.stack.hcl": block(`unit "u"`, `path = "«a¦b»"`)}, "notice: ...does not read terragrunt.stack.hcl..."},
	})
}

func TestBlocksThatTheEnvironmentSwitchesOn(t *testing.T) {
	switched := func(on string) files {
		return files{
			"m/main.tf":        block(`variable "on"`, "type = bool") + block(`resource "r" "«x¦y»"`, `count = var.on ? 1 : 0; name = "a"`),
			"a/terragrunt.hcl": unit("../m", "on = "+on),
		}
	}
	check(t, []scenario{
		{"a default of get_env", switched(`get_env("ON", "false")`), "move r.x>r.y"},
		{"off for certain", switched("false"), ""},
	})
}

func TestFixSuitsDeploymentsThatAreNotCompared(t *testing.T) {
	const keyed = "resource \"terraform_data\" \"q\" {\n  for_each = var.m\n  triggers_replace = each.value\n}\n"
	const module, renamed = "variable \"m\" {\n  type = map(string)\n  default = { a = \"z\" }\n}\n" + keyed, `m = { «a¦b» = "x" }`
	byWorkspace := strings.Replace(keyed, "var.m", `{ prod = { «a¦b» = "x" }, dev = { a = "y" } }[terraform.workspace]`, 1)
	const byStage = `variable "stage" {}
locals { l = { prod = ["a", "b"], dev = ["b", "c"] }[var.stage] }
resource "terraform_data" "q" {
  «count = length(local.l)¦for_each = toset(local.l)»
  triggers_replace = «local.l[count.index]¦each.key»
}
`
	for name, c := range map[string]struct {
		content files
		args    []string
		written bool
	}{
		"the only unit":     {files{"m/main.tf": module, "a/terragrunt.hcl": unit("../m", renamed)}, nil, true},
		"an unknown source": {files{"m/main.tf": module, "a/terragrunt.hcl": unit("../m", renamed), "b/terragrunt.hcl": unit(`${get_env("M")}`, "")}, nil, false},
		"an own address":    {files{"m/main.tf": module, "a/terragrunt.hcl": unit("../m", renamed), "b/terragrunt.hcl": unit("git::file:///r.git//m", "")}, nil, false},
		"one workspace":     {files{"m/main.tf": byWorkspace}, []string{"--workspace", "prod"}, false},
		"one var file":      {files{"m/main.tf": module, "m/prod.tfvars": renamed}, []string{"--var-file", "m/prod.tfvars", "m"}, false},
		"the only var file": {files{"m/main.tf": "variable \"m\" {}\n" + keyed, "m/prod.tfvars": renamed}, []string{"--var-file", "m/prod.tfvars", "m"}, true},
		"one stage by flag": {files{"m/main.tf": byStage}, []string{"--var", "stage=prod", "m"}, false},
		"one path":          {files{"m/main.tf": module, "a/terragrunt.hcl": unit("../m", renamed), "b/terragrunt.hcl": unit("../m", "")}, []string{"a"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, c.content)
			out := run(t, append([]string{"--fix"}, c.args...)...)
			src, err := os.ReadFile("m/main.tf")
			if err != nil || strings.Contains(string(src), "moved {") != c.written || (!c.written && !strings.Contains(out, "--fix leaves this to you")) {
				t.Errorf("got %s (%v) after\n%s", src, err, out)
			}
		})
	}
}

func TestNamesThatOnlyResembleASample(t *testing.T) {
	const replaced = "±t.a\nnote forced-replacement"
	module := "variable \"v\" {}\n" + object("a", "triggers_replace = var.v")
	root := func(dir string) files {
		return files{dir + "/main.tf": module, dir + "/terraform.tfvars": `v = "«a¦b»"`}
	}
	unitIn := func(dir string) files {
		return files{"m/main.tf": module, dir + "/terragrunt.hcl": unit("${get_repo_root()}/m", `v = "«a¦b»"`)}
	}
	judge(t, []scenario{
		{"a template that is deployed", root("launch-template"), replaced},
		{"a published one", files{"modules/instance_template/main.tf": object("a", "triggers_replace = «1¦2»")}, replaced},
		{"a service in a stage", root("live/eu/docs"), replaced},
		{"a stage of a service", root("load-tests/staging"), replaced},
		{"a unit", unitIn("units/integration"), replaced},
		{"a module's own test unit", unitIn("m/test"), ""},
		{"a module's own fixture", with(root("live/m/test_fixture"), files{"live/m/main.tf": module}), ""},
		{"a template to copy", root("templates/service"), ""},
		{"a test", root("integration-tests/basic"), ""},
		{"a test of a stage", root("tests/prod"), ""},
		{"a stage's own tests", root("envs/prod/tests/basic"), ""},
		{"a root's own test", root("envs/network/test/basic"), ""},
		{"the only stage", root("envs/test/network"), replaced},
		{"a unit among examples", unitIn("examples/live/docs"), ""},
	})
}

func TestAStageThatNoVarFileSelects(t *testing.T) {
	staged := func(backend, table, body string) files {
		return files{
			"main.tf":          backend + "variable \"stage\" {}\nlocals { l = " + table + "[var.stage] }\n" + object("a", body),
			"terraform.tfvars": `stage = "dev"`,
		}
	}
	byEnvironment := func(list, body string, more files) files {
		return with(files{
			"m/main.tf":        block(`variable "l"`, "type = list(string)") + "locals { l = var.l }\n" + object("a", body),
			"u/terragrunt.hcl": block("locals", `stage = get_env("STAGE", "dev")`) + unit("../m", "l = "+list),
		}, more)
	}
	partial, keyed := block("terraform", `backend "s3" {}`), "for_each = toset(local.l)"
	judge(t, []scenario{
		{"it loses an object", staged(partial, `{ dev = ["a"], prod = ["a"«, "b"¦»] }`, keyed), "note unchecked-change"},
		{"it gains one", staged(partial, `{ dev = ["a"], prod = ["a"«¦, "b"»] }`, keyed), ""},
		{"every stage loses one", staged(partial, `{ dev = ["a"«, "b"¦»], prod = ["a"«, "b"¦»] }`, keyed), "-t.a['b']\nnote resource-destroyed"},
		{"a unit's environment", byEnvironment(`{ dev = ["a"], prod = ["a"«, "b"¦»] }[local.stage]`, keyed, nil), "note unchecked-change"},
		{"a unit gains an object", byEnvironment(`{ dev = ["a"], prod = ["a"«¦, "b"»] }[local.stage]`, keyed, nil), ""},
		{
			"a unit's file for it",
			byEnvironment(`yamldecode(file("../${local.stage}.yaml"))`, keyed, files{"dev.yaml": "[a]", "prod.yaml": "[a«, b¦»]"}), "note unchecked-change",
		},
		{
			"a move would not suit the unit there",
			byEnvironment(`{ dev = ["a"], prod = ["b", "a"] }[local.stage]`, "«count = length(local.l)¦"+keyed+"»; triggers_replace = «local.l[count.index]¦each.key»", nil),
			"-t.a[0]\nerror missing-move m:t.a[0]>t.a['a']",
		},
		{"the root has one state", staged("", `{ dev = ["a"], prod = ["a"«, "b"¦»] }`, keyed), ""},
		{
			"a move would not suit it",
			staged("", `{ dev = ["a"], prod = ["b", "a"] }`, "«count = length(local.l)¦"+keyed+"»; triggers_replace = «local.l[count.index]¦each.key»"),
			"-t.a[0]\nerror missing-move .:t.a[0]>t.a['a']",
		},
	})
}
