package migrate_test

import (
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	required = "variable \"names\" {\n  type = list(string)\n}\n"
	literal  = "resource \"aws_x\" \"y\" {\n  count = length([\"web\", \"api\"])\n  name  = [\"web\", \"api\"][count.index]\n}\n"
	ignored  = "*.tfstate\n*.state\nsite.yaml\n"
)

func overLocal(expr string) string {
	return "locals {\n  names = " + expr + "\n}\n" + strings.ReplaceAll(counted, "var.", "local.")
}

func byStage(expr string) files {
	return files{"main.tf": "variable \"stage\" {}\n" + overLocal(expr)}
}

// holding returns a state whose instances have names.
func holding(names ...string) string {
	for i, name := range names {
		names[i] = `{"name": "` + name + `"}`
	}
	return stateOf("%d", names...)
}

func moved(from, to string) string {
	return "from = aws_x.y[" + from + "]\n+  to   = aws_x.y[\"" + to + "\"]"
}

func with(content files, more files) files {
	all := maps.Clone(content)
	maps.Copy(all, more)
	return all
}

// A trial runs migrate --diff, without --assume-defaults unless its arguments have it.
type trial struct {
	name string
	// committed is at HEAD, and edit is laid over it.
	committed, edit files
	dir, args       string
	code            int
	want            string
}

func try(t *testing.T, trials []trial) {
	t.Helper()
	for _, c := range trials {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, with(files{".gitignore": ignored}, c.committed))
			p.wary = true
			p.write(c.edit)
			if c.dir != "" {
				t.Chdir(c.dir)
			}
			p.run("", strings.Fields("migrate --diff "+c.args)...).want(c.code, c.want)
		})
	}
}

func TestDefaultsAreNoEvidence(t *testing.T) {
	const base = "--base HEAD"
	defaulted := files{"main.tf": variable + counted}
	objects := "variable \"size\" { default = 1 }\nlocals {\n  all = [{ name = \"web\", size = var.size }]\n}\n" +
		"resource \"aws_x\" \"y\" {\n  count = length(local.all)\n  name  = local.all[count.index].name\n  size  = local.all[count.index].size\n}\n"
	parallel := required + "variable \"ips\" { default = [\"1\", \"2\"] }\n" + strings.Replace(counted, "\n}", "\n  ip    = var.ips[count.index]\n}", 1)
	optional := overLocal(`fileexists("site.yaml") ? yamldecode(file("site.yaml")) : ["web"]`)
	try(t, []trial{
		{"the list", defaulted, nil, "", base, 1, "a default, of var.names"},
		{"vouched for", defaulted, nil, "", base + " --assume-defaults", 0, moved("1", "api")},
		{"overridden in git", with(defaulted, names(`["api"]`)), nil, "", base, 0, moved("0", "api")},
		{"overridden by a flag", files{"main.tf": required + counted}, nil, "", base + ` --var names=["db"]`, 0, moved("0", "db")},
		{"only in the revision", defaulted, files{"main.tf": overLocal(`["web", "api"]`)}, "", base, 1, "at HEAD, "},
		{"a part of the key", files{"main.tf": "variable \"p\" { default = \"a\" }\n" + overLocal(`[for name in ["web"] : "${var.p}-${name}"]`)}, nil, "", base, 1, "var.p"},
		{"a field outside the key", files{"main.tf": objects}, nil, "", base, 0, moved("0", "web")},
		{"a second list", with(files{"main.tf": parallel}, names(`["web", "api"]`)), nil, "", base, 1, "var.ips"},
		{
			"the instances of a call", files{
				"main.tf": "variable \"n\" { default = 1 }\nmodule \"a\" {\n  source = \"./a\"\n  count  = var.n\n}\n", "a/main.tf": literal,
			}, nil, "", base, 1, "a default, of var.n",
		},
		{"the default of a child", files{"main.tf": `module "a" { source = "./a" }`, "a/main.tf": variable + counted}, nil, "", base, 0, "+moved {"},
		{"a file that is absent", files{"main.tf": optional}, nil, "", base, 1, "finding nothing at site.yaml"},
		{"a file that was absent", files{"main.tf": strings.ReplaceAll(optional, "site", "new")}, files{"new.yaml": "[api]"}, "", base, 1, "finding nothing at new.yaml"},
		{
			"a folder without matches", files{"main.tf": overLocal(`concat(tolist(fileset("more", "*.yaml")), ["web"])`), "more/.keep": ""},
			nil, "", base, 1, "finding nothing at more",
		},
	})
}

func TestKeysFromAStateAlone(t *testing.T) {
	const state = "--state s.state"
	byPort := "variable \"names\" { default = [{ name = \"web\", port = 80 }] }\n" + strings.Replace(counted, "name  = var.names[count.index]", "port  = var.names[count.index].port", 1)
	prefixed := "variable \"p\" { default = \"a\" }\n" + strings.Replace(counted, "var.names[count.index]", `"${var.p}-${var.names[count.index]}"`, 1)
	try(t, []trial{
		{"no value", files{"main.tf": required + counted, "s.state": holding("db", "web")}, nil, "", state, 0, moved("0", "db")},
		{"another than the default", files{"main.tf": variable + counted, "s.state": holding("db", "web")}, nil, "", state, 0, moved("1", "web")},
		{"an edit of the default", files{"main.tf": variable + counted, "s.state": holding("web", "apo")}, nil, "", state, 1, "apply that edit first"},
		{"the default in another spelling", files{"main.tf": variable + counted, "s.state": holding("API", "web")}, nil, "", state, 1, "another spelling"},
		{"a key that is not stored", files{"main.tf": byPort, "s.state": stateOf("%d", `{"port": 80}`)}, nil, "", state, 1, "nothing tells"},
		{"behind a default", files{"main.tf": required + prefixed, "s.state": holding("a-b-web")}, nil, "", state, 1, "nothing tells"},
		{"a default that is borne out", with(files{"main.tf": required + prefixed, "s.state": holding("a-db")}, names(`["db"]`)), nil, "", state, 0, moved("0", "db")},
		{
			"a secret", files{"main.tf": required + strings.Replace(counted, "name  =", "password =", 1), "s.state": stateOf("%d", `{"password": "hunter2"}`)},
			nil, "", state, 1, "sensitive",
		},
		{
			"no instance", files{"main.tf": variable + counted + `resource "aws_x" "z" {}`, "s.state": strings.Replace(holding("a"), `"y"`, `"z"`, 1)},
			nil, "", state, 1, "holds no instance",
		},
	})
}

func TestABlockThatIsOffInTheState(t *testing.T) {
	off := files{
		"main.tf": "variable \"on\" { default = false }\nresource \"aws_x\" \"z\" {}\n" + strings.Replace(literal, "length([\"web\", \"api\"])", `var.on ? length(["web", "api"]) : 0`, 1),
		"s.state": strings.Replace(holding("a"), `"y"`, `"z"`, 1),
	}
	try(t, []trial{
		{"it may be on elsewhere", off, nil, "", "--state s.state", 1, "holds no instance"},
		{"the revision places it", off, nil, "", "--state s.state --base HEAD", 0, moved("1", "api")},
		{"no input comes from elsewhere", off, nil, "", "--state s.state --assume-defaults", 0, moved("1", "api")},
	})
}

func TestEachDeploymentNeedsItsOwnEvidence(t *testing.T) {
	stages := files{
		"main.tf": required + counted, "dev.tfvars": `names = ["web", "api"]`, "prod.tfvars": `names = ["web", "api"]`,
		"dev.state": holding("web", "api"), "prod.state": holding("api", "web"),
	}
	workspaces := files{
		"main.tf": required + counted, "terraform.tfstate.d/dev/terraform.tfstate": holding("web"), "terraform.tfstate.d/prod/terraform.tfstate": holding("api"),
	}
	table := files{"main.tf": overLocal(`{ dev = ["web"], prod = ["web", "api"] }[terraform.workspace]`)}
	layers := files{"main.tf": variable + counted + `variable "size" {}`, "common.tfvars": `names = ["db"]`, "dev.tfvars": "size = 1", "prod.tfvars": "size = 2"}
	declared := files{".tfsteady.hcl": "deployment \"live\" {\n  dir       = \".\"\n  var_files = [\"common.tfvars\", \"prod.tfvars\"]\n}\n"}
	cloud := "terraform {\n  cloud {\n    workspaces {\n      tags = [\"app\"]\n    }\n  }\n}\n"
	try(t, []trial{
		{"one state", stages, nil, "", "--var-file dev.tfvars --state dev.state", 1, "--state prod.tfvars=FILE"},
		{"whose state", stages, nil, "", "--state dev.state", 1, "may be the state of any of dev.tfvars, prod.tfvars"},
		{"states that agree", stages, nil, "", "--state dev=dev.state --state prod.tfvars=dev.state", 0, moved("1", "api")},
		{"states that disagree", stages, nil, "", "--state dev=dev.state --state prod=prod.state", 1, "disagree"},
		{"a state beats the revision", stages, nil, "", "--base HEAD --state prod=prod.state", 1, "disagree"},
		{"a state and the revision", stages, nil, "", "--base HEAD --state dev=dev.state", 0, "HEAD, with prod.tfvars; the state from dev.state for dev.tfvars"},
		{"an unknown name", stages, nil, "", "--state qa=dev.state", 2, "this module has dev.tfvars, prod.tfvars"},
		{"twice", stages, nil, "", "--state dev=dev.state --state dev=prod.state", 2, "two states"},
		{"--var is for one", with(stages, files{"prod.tfvars": `names = ["db"]`}), nil, "", `--base HEAD --var-file dev.tfvars --var names=["web"]`, 1, "disagree"},
		{"a stage by flag", byStage(`{ dev = ["web", "api"], prod = ["api"] }[var.stage]`), nil, "", "--base HEAD --var stage=dev", 1, "var.stage chooses the collection"},
		{"a test of it", byStage(`var.stage == "dev" ? ["web", "api"] : ["api"]`), nil, "", "--base HEAD --var stage=dev", 1, "var.stage chooses the collection"},
		{"a switch by flag", byStage(`var.stage == "dev" ? ["web", "api"] : []`), nil, "", "--base HEAD --var stage=dev", 0, moved("1", "api")},
		{"a list in a word", byStage(`split(",", var.stage)`), nil, "", "--base HEAD --var stage=web,api", 0, moved("1", "api")},
		{"flags for two workspaces", workspaces, nil, "", `--base HEAD --var names=["web"]`, 1, "one deployment of several"},
		{
			"a workspace without a var file", with(workspaces, files{"env/dev.json": `{"names": ["web"]}`}), nil, "", "--base HEAD --var-file env/dev.json",
			1, "with the workspace prod, ",
		},
		{"flags for one workspace", workspaces, nil, "", `--base HEAD --workspace dev --var names=["web"]`, 1, "with the workspace prod, "},
		{"the local state of another workspace", with(workspaces, files{"s.state": holding("web")}), nil, "", "--state dev=s.state", 1, "disagree"},
		{"a table of workspaces", table, nil, "", "--base HEAD", 0, moved("1", "api")},
		{"one workspace of a table", with(table, files{"s.state": holding("web")}), nil, "", "--workspace dev --state s.state", 1, "--state prod=FILE"},
		{
			"a table with a fallback", files{"main.tf": overLocal(`try({ dev = ["web"] }[terraform.workspace], ["api"])`)},
			nil, "", "--base HEAD", 1, "disagree",
		},
		{"remote workspaces", files{"main.tf": cloud + required + counted}, nil, "", `--base HEAD --var names=["web"]`, 1, "any other workspace"},
		{"remote workspaces and a literal", files{"main.tf": cloud + literal}, nil, "", "--base HEAD", 0, moved("1", "api")},
		{"a layer that may be left out", layers, nil, "", "--base HEAD", 1, "a default, of var.names"},
		{"a layer that is needed", with(layers, files{"main.tf": required + counted + `variable "size" {}`}), nil, "", "--base HEAD", 0, moved("0", "db")},
		{"a declared stack", with(layers, declared), nil, "", "--base HEAD", 0, moved("0", "db")},
		{"a declaration in the same change", layers, declared, "", "--base HEAD", 0, moved("0", "db")},
		{"a sample", with(files{"main.tf": required + counted, "example.tfvars": `names = ["x"]`}, names(`["db"]`)), nil, "", "--base HEAD", 0, moved("0", "db")},
		{
			"an ignored var file beside the root", files{
				".gitignore": "config/", "app/main.tf": required + counted, "app/terraform.tfvars": `names = ["web"]`, "config/prod.tfvars": `names = ["db"]`,
			}, nil, "app", "--base HEAD", 1, "../config/prod.tfvars, which HEAD does not hold",
		},
	})
}

func TestLocalStateWins(t *testing.T) {
	root := with(files{"main.tf": required + counted}, names(`["web", "db", "api"]`))
	local := func(state string) files { return with(root, files{"terraform.tfstate": state}) }
	hashed := files{"main.tf": required + strings.Replace(counted, "var.names[count.index]", "md5(var.names[count.index])", 1)}
	try(t, []trial{
		{"it agrees", local(holding("web", "db", "api")), nil, "", "--base HEAD", 0, "deployed: HEAD, "},
		{"an insertion was not applied", local(holding("web", "api")), nil, "", "--base HEAD", 0, moved("1", "api")},
		{"another order", local(holding("db", "web", "api")), nil, "", "--base HEAD", 0, "the state from terraform.tfstate"},
		{"it cannot tell", with(local(holding("x", "y")), hashed), nil, "", "--base HEAD", 1, "terraform.tfstate holds other instances"},
		{"it is encrypted", local(`{"encrypted_data": "x"}`), nil, "", "--base HEAD", 1, "it is encrypted"},
		{"it is empty", local(""), nil, "", "--base HEAD", 0, moved("1", "db")},
		{
			"of one of two", with(local(holding("db")), files{"a.tfvars": `names = ["web"]`}), nil, "", "--base HEAD",
			1, "than HEAD gives any deployment",
		},
		{
			"at another path", with(root, files{"b.tf": "terraform {\n  backend \"local\" {\n    path = \"s.state\"\n  }\n}\n", "s.state": holding("web", "api")}),
			nil, "", "--base HEAD", 0, moved("1", "api"),
		},
		{
			"left from before a remote backend", with(local(holding("api")), files{"b.tf": "terraform {\n  backend \"s3\" {}\n}\n"}),
			nil, "", "--base HEAD", 0, moved("0", "web"),
		},
	})
}

func TestUnseenCallers(t *testing.T) {
	const (
		base   = "--base HEAD --assume-defaults"
		readme = "module \"x\" {\n  source = \"acme/x/aws\"\n}\n"
		call   = `module "a" { source = "../../modules/x" }`
	)
	child := files{"modules/x/main.tf": variable + counted}
	try(t, []trial{
		{"a README", with(files{"main.tf": variable + counted, "README.md": readme}, names(`["a"]`)), nil, "", base, 1, "seems to be published"},
		{"with a provider", files{"main.tf": variable + counted + `provider "aws" {}`, "README.md": readme}, nil, "", base, 0, "+moved {"},
		{"declared", files{"main.tf": literal, "README.md": readme, ".tfsteady.hcl": `deployment "x" { dir = "." }`}, nil, "", base, 0, "+moved {"},
		{"under modules", child, nil, "modules/x", base + " --var other=1", 1, "seems to be published"},
		{"through an example", with(child, files{"examples/a/main.tf": call}), nil, "examples/a", base, 1, "only by examples"},
		{"through a test", with(child, files{"test/a/main.tf": call}), nil, "test/a", base, 1, "only by examples"},
		{"through its own test unit", with(child, files{"modules/x/test/terragrunt.hcl": `terraform { source = "../" }`}), nil, "modules/x/test", base, 1, "seems to be published"},
		{"through a unit that may be a test", with(child, files{"e2e/terragrunt.hcl": `terraform { source = "../modules/x" }`}), nil, "e2e", base, 1, "seems to be published"},
		{"through a root that may be a test", with(child, files{"test-fixtures/dev/main.tf": call}), nil, "test-fixtures/dev", base, 1, "seems to be published"},
		{"such a root beside a real one", with(child, files{"live/docs/main.tf": call, "live/web/main.tf": call}), nil, "live/web", base, 0, "+++ b/live/docs/main.tf"},
		{"a stage named test", with(child, files{"envs/test/main.tf": call, "envs/prod/main.tf": call}), nil, "envs/test", base, 0, "+++ b/envs/prod/main.tf"},
		{"through a root inside it", files{"main.tf": literal, "basic/main.tf": `module "a" { source = "./.." }`}, nil, "basic", base, 1, "seems to be published"},
		{"through a stage inside it", files{"main.tf": literal, "prod/main.tf": `module "a" { source = "./.." }`}, nil, "prod", base, 0, "+moved {"},
		{
			"a component of a stack", with(child, files{"envs/a/main.tf": call, "app.tfcomponent.hcl": `component "a" { source = "./modules/x" }`}),
			nil, "envs/a", base, 1, "app.tfcomponent.hcl",
		},
		{"an example's own block", files{"examples/a/main.tf": literal}, nil, "examples/a", base, 0, "+moved {"},
		{"published and used here", with(child, files{"envs/a/main.tf": call, "modules/x/README.md": readme}), nil, "envs/a", base, 1, "seems to be published"},
		{"a caller that does not parse", with(child, files{"envs/a/main.tf": call, "envs/b/main.tf": call + "\n{"}), nil, "envs/a", base, 1, "also used by ../b"},
	})
}

func TestCallerInASuperproject(t *testing.T) {
	outer := newProject(t, files{"main.tf": `module "a" { source = "./lib" }`, ".gitmodules": ""})
	inner := &project{t: t, dir: filepath.Join(outer.dir, "lib")}
	inner.write(with(files{"main.tf": required + counted}, names(`["web"]`)))
	inner.git("init", "--quiet", "--template=")
	inner.commit(nil)
	t.Chdir(inner.dir)
	inner.wantUntouched(1, "may also be used by ..", "--base", "HEAD")
}

func TestFlagsInTheShell(t *testing.T) {
	p := newProject(t, with(files{"main.tf": required + counted}, names(`["web"]`)))
	t.Setenv("TF_CLI_ARGS_plan", "-var-file=hunter2.json")
	p.wantUntouched(1, "TF_CLI_ARGS_plan passes input values", "--base", "HEAD")
}

// By position the object would be replaced too, unless that argument is ignored.
func TestEditOfAKeyThatForcesReplacement(t *testing.T) {
	role := required + "resource \"aws_iam_role\" \"y\" {\n  count = length(var.names)\n  name  = var.names[count.index]\n}\n"
	ignoring := strings.Replace(role, "index]\n", "index]\n  lifecycle {\n    ignore_changes = [name]\n  }\n", 1)
	try(t, []trial{
		{"forced", with(files{"main.tf": role}, names(`["web"]`)), names(`["db"]`), "", "--base HEAD", 0, "destroys"},
		{"ignored", with(files{"main.tf": ignoring}, names(`["web"]`)), names(`["db"]`), "", "--base HEAD", 1, "apply that edit first"},
	})
}

func TestDuringAMerge(t *testing.T) {
	p := newProject(t, with(files{"main.tf": required + counted, "other": "0"}, names(`["web", "api"]`)))
	p.git("branch", "topic")
	p.commit(with(files{"other": "main"}, names(`["web", "db", "api"]`)))
	p.git("switch", "--quiet", "topic")
	p.commit(files{"other": "topic"})
	if exec.CommandContext(t.Context(), "git", "-c", "user.name=t", "-c", "user.email=t@example.com", "merge", "main").Run() == nil {
		t.Fatal("the merge has no conflict")
	}
	p.run("", "migrate", "--base", "HEAD", "--diff").want(1, "a merge is under way")
	p.run("", "migrate", "--base", "main", "--diff").want(0, moved("1", "db"))
}

func TestDuringASquash(t *testing.T) {
	p := newProject(t, files{"main.tf": required + counted, "terraform.tfvars": `names = ["web", "api"]`})
	p.git("branch", "feature")
	p.commit(names(`["db", "web", "api"]`))
	p.git("switch", "--quiet", "feature")
	p.commit(files{"other.tf": ""})
	p.git("merge", "--squash", "main")
	p.wantUntouched(1, "a merge is under way", "--base", "HEAD")

	// A branch that is squashed into the default one is not deployed.
	p.git("reset", "--quiet", "--hard", "main")
	p.commit(names(`["mail", "db", "web", "api"]`))
	p.git("switch", "--quiet", "main")
	p.git("merge", "--squash", "feature")
	p.wantUntouched(0, moved("0", "db"), "--base", "HEAD", "--diff")
}

func TestReleasedModuleWithAVarFile(t *testing.T) {
	p := newProject(t, files{"main.tf": required + counted, "terraform.tfvars": `names = ["web", "api"]`})
	p.git("tag", "v1.2.0")
	p.wantUntouched(1, "is released as v1.2.0", "--base", "main")
	p.commit(files{"provider.tf": `provider "aws" {}`})
	p.wantUntouched(0, moved("0", "web"), "--base", "main", "--diff")
}

func TestStateChosenByInit(t *testing.T) {
	backend := func(body string) files {
		return files{"main.tf": required + counted, "backend.tf": "terraform {\n  backend \"s3\" {\n" + body + "\n}\n}\n"}
	}
	two := files{"env/dev.tfbackend": "", "env/prod.tfbackend": ""}
	for _, c := range []struct {
		name        string
		root, more  files
		args, wants string
	}{
		{"a whole backend", backend("bucket = \"b\"\nkey = \"k\""), nil, "--state -", ""},
		{"no bucket", backend(`key = "k"`), nil, "--state -", "-backend-config chooses the state"},
		{"one file", backend(""), files{"backend.hcl": ""}, "--state -", ""},
		{"two files", backend(""), two, "--state -", "(env/dev.tfbackend, env/prod.tfbackend)"},
		{"two files and a flag", backend(""), two, `--base main --var names=["web"]`, "-backend-config chooses the state"},
		{"a list by flag", backend(""), nil, `--base main --var names=["web"]`, ""},
		{
			"a stage by flag", backend(""),
			files{"main.tf": "variable \"stage\" {}\nlocals {\n  names = var.stage == \"prod\" ? [\"db\"] : [\"web\"]\n}\n" + strings.ReplaceAll(counted, "var.", "local.")},
			"--base main --var stage=dev", "declare each",
		},
		{"a list that all have", backend(""), names(`["web", "api"]`), "--state -", ""},
		{"declared", backend(""), files{".tfsteady.hcl": "deployment \"only\" {\n  dir = \".\"\n}\n"}, "--state -", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, c.root)
			p.commit(c.more)
			got := p.run(holding("web", "api"), append([]string{"migrate", "--diff"}, strings.Fields(c.args)...)...)
			if c.wants == "" {
				got.want(0, moved("0", "web"))
			} else {
				got.want(1, c.wants)
			}
		})
	}
}

func TestAStageThatNoVarFileSelects(t *testing.T) {
	const base, unseen = "--base HEAD", `var.stage chooses the collection, and the code has another for "prod"`
	dev := files{"terraform.tfvars": `stage = "dev"`}
	table := with(byStage(`{ dev = ["web"], prod = ["api", "web"] }[var.stage]`), dev)
	const calling = "variable \"stage\" {}\nmodule \"m\" {\n  source = \"../m\"\n  stage  = var.stage\n}\n"
	inFiles := files{"dev.yaml": "[web]", "prod.yaml": "[api, web]"}
	try(t, []trial{
		{"a row", table, nil, "", base, 1, unseen},
		{"a row, with a state", with(table, files{"s.state": holding("web")}), nil, "", "--state s.state", 1, unseen},
		{"a file", with(with(byStage(`yamldecode(file("${var.stage}.yaml"))`), dev), inFiles), nil, "", base, 1, unseen},
		{"vouched for", table, nil, "", base + " --assume-defaults", 0, moved("0", "web")},
		{"declared", with(table, files{".tfsteady.hcl": `deployment "dev" { dir = "." }`}), nil, "", base, 0, moved("0", "web")},
		{
			"each has a var file", with(with(byStage(`{ dev = ["web"], prod = ["web", "api"] }[var.stage]`), dev), files{"prod.tfvars": `stage = "prod"`}),
			nil, "", base, 0, moved("1", "api"),
		},
		{"a root of its own", files{"dev/main.tf": table["main.tf"], "dev/terraform.tfvars": dev["terraform.tfvars"]}, nil, "dev", base, 0, moved("0", "web")},
		{"a name that only starts like the stage", files{"devops/main.tf": table["main.tf"], "devops/terraform.tfvars": dev["terraform.tfvars"]}, nil, "devops", base, 1, unseen},
		{
			"a root for each", files{
				"m/main.tf": table["main.tf"], "a/main.tf": calling, "a/terraform.tfvars": `stage = "dev"`, "b/main.tf": calling, "b/terraform.tfvars": `stage = "prod"`,
			}, nil, "a", base, 0, "+moved {",
		},
		{"a row that is no stage", with(byStage(`{ dev = ["web"], other = ["api"] }[var.stage]`), dev), nil, "", base, 0, moved("0", "web")},
		{
			"a table for something else", with(with(byStage(`["web"]`), dev), files{"size.tf": `output "size" { value = { dev = 1, prod = 2 }[var.stage] }`}),
			nil, "", base, 0, moved("0", "web"),
		},
	})
}
