package shift_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

type changeReport struct {
	Findings []struct {
		Rule, Severity, Message, File string
		Moves                         []struct{ Dir, From, To string }
		Fix                           *struct{} // JSON has only the safe ones
	}
	Changes []struct{ Address, Action string }
}

func readReport(t *testing.T) changeReport {
	t.Helper()
	var report changeReport
	if err := json.Unmarshal([]byte(runAll(t, "--format", "json")), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

// verdict gives the certain changes, then a line for each finding.
func verdict(t *testing.T) string {
	t.Helper()
	report := readReport(t)
	var changes []string
	for _, c := range report.Changes {
		changes = append(changes, map[string]string{"delete": "-", "replace": "±"}[c.Action]+c.Address)
	}
	lines := []string{strings.Join(changes, " ")}
	for _, f := range report.Findings {
		line := f.Severity + " " + f.Rule
		for _, m := range f.Moves {
			line += fmt.Sprintf(" %s:%s>%s", m.Dir, m.From, m.To)
		}
		if f.Fix != nil {
			line += " safe"
		}
		lines = append(lines, line)
	}
	return strings.NewReplacer("terraform_data", "t", `"`, "'").Replace(strings.TrimSpace(strings.Join(lines, "\n")))
}

// judge checks each verdict, and that --fix leaves no change where every fix is safe.
func judge(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			enter(t, s.files)
			if got := verdict(t); got != s.want {
				t.Fatalf("got:\n%s\nwant:\n%s\n%s", got, s.want, runAll(t))
			}
			if safe := strings.Count(s.want, " safe"); safe > 0 && safe == strings.Count(s.want, "missing-move") && !strings.Contains(s.want, "destroyed") {
				runAll(t, "--fix")
				if got := verdict(t); got != "" {
					t.Errorf("after --fix:\n%s", got)
				}
			}
		})
	}
}

func resource(typ, name, body string) string {
	return block(fmt.Sprintf("resource %q %q", typ, name), body)
}

func object(name, body string) string { return resource("terraform_data", name, body) }

func code(blocks ...string) files { return files{"main.tf": strings.Join(blocks, "")} }

func added(text string) string   { return "«¦" + text + "»" }
func removed(text string) string { return "«" + text + "¦»" }

var (
	kept    = object("kept", `input = 1`)
	appCode = "variable \"name\" {}\n" + object("disk", "triggers_replace = var.name") + object("host", "triggers_replace = terraform_data.disk.id")
	app     = files{"app/main.tf": appCode}
)

func TestMissingMoves(t *testing.T) {
	const db = `triggers_replace = "db"`
	password := func(name string) string { return resource("random_password", name, "length = 16") }
	judge(t, []scenario{
		{"rename", code(object("«a¦b»", db)), "-t.a\nerror missing-move .:t.a>t.b safe"},
		{"rename and edit", code(object("«a¦b»", db+"; input = «1¦2»")), "-t.a\nwarning missing-move .:t.a>t.b"},
		{"another object", code(object("«a¦b»", `triggers_replace = "«db¦cache»"`)), "-t.a\nnote resource-destroyed"},
		{
			"what refers to it follows", code(object("«a¦b»", db), object("user", "triggers_replace = terraform_data.«a¦b».id")),
			"-t.a ±t.user\nerror missing-move .:t.a>t.b safe",
		},
		{
			"references are followed through other moves",
			code(object("«a¦x»", db), object("«b¦y»", `triggers_replace = "q"`), object("«c¦p»", "triggers_replace = terraform_data.«a¦y».id"), object("«d¦q»", "triggers_replace = terraform_data.«b¦x».id")),
			"-t.a -t.b -t.c -t.d\nerror missing-move .:t.a>t.x safe\nerror missing-move .:t.b>t.y safe\nerror missing-move .:t.d>t.p safe\nerror missing-move .:t.c>t.q safe",
		},
		{"a tie is left alone", code(object("«a¦x»", db), object("«b¦y»", db)), "-t.a -t.b\nnote resource-destroyed"},
		{"all instances at once", code(object("«a¦b»", "count = 2; "+db)), "-t.a[0] -t.a[1]\nerror missing-move .:t.a>t.b safe"},
		{
			"a call", with(code(block(`module "«app¦web»"`, `source = "./app"; name = "shop"`)), app),
			"-module.app.t.disk -module.app.t.host\nerror missing-move .:module.app>module.web safe",
		},
		{
			"another call of the same module", with(code(block(`module "«app¦web»"`, `source = "./app"; name = "«shop¦blog»"`)), app),
			"-module.app.t.disk -module.app.t.host\nnote resource-destroyed",
		},
		{
			"count on a call", with(code(block(`module "app"`, `source = "./app"; name = "shop"«¦; count = 1»`)), app),
			"-module.app.t.disk -module.app.t.host\nerror missing-move .:module.app>module.app[0] safe",
		},
		{"count on a call, in OpenTofu", with(files{"main.tofu": block(`module "app"`, `source = "./app"; name = "shop"«¦; count = 1»`)}, app), ""},
		{
			"inside a module that is called twice",
			files{
				"main.tf":     block(`module "p"`, `source = "./app"; name = "p"`) + block(`module "q"`, `source = "./app"; name = "q"`),
				"app/main.tf": "variable \"name\" {}\n" + object("«a¦b»", "triggers_replace = var.name"),
			},
			"-module.p.t.a -module.q.t.a\nerror missing-move app:t.a>t.b safe",
		},
		{
			"folded into for_each",
			code(removed(object("a", `triggers_replace = "a"`)+object("b", `triggers_replace = "b"`)), added(object("all", `for_each = toset(["a", "b"]); triggers_replace = each.key`))),
			"-t.a -t.b\nerror missing-move .:t.a>t.all['a'] .:t.b>t.all['b'] safe",
		},
		{
			"a new key", code(object("x", `for_each = { «a¦n» = "one", b = "two" }; triggers_replace = each.value`)),
			"-t.x['a']\nerror missing-move .:t.x['a']>t.x['n'] safe",
		},
		{
			"one user's password is not the next one's", code(resource("random_password", "x", `for_each = toset(["«bob¦eve»"]); length = 16`)),
			"-random_password.x['bob']\nwarning resource-destroyed",
		},
		{
			"nor under another name",
			code(password("«bob¦eve»"), object("«bob¦eve»", `triggers_replace = "«bob¦eve»"; input = random_password.«bob¦eve».result`)),
			"-random_password.bob -t.bob\nwarning resource-destroyed",
		},
		{
			"a misspelt moved", code(object("«a¦b»", db), added(block("moved", "from = terraform_data.aa; to = terraform_data.b"))),
			"-t.a\nerror missing-move .:t.a>t.b",
		},
		{
			"a published module",
			files{"modules/m/main.tf": "variable \"on\" {}\nvariable \"all\" {}\n" +
				object("«a¦b»", "count = var.on ? 1 : 0; triggers_replace = var.all.name") + object("«c¦d»", "for_each = var.all; triggers_replace = each.value.name")},
			"error missing-move modules/m:t.a>t.b safe\nerror missing-move modules/m:t.c>t.d safe",
		},
		{
			"positions that only a default gives",
			code(block(`variable "l"`, `default = ["a"]`), object("x", "«count = length(var.l)¦for_each = toset(var.l)»; triggers_replace = «var.l[count.index]¦each.key»")),
			"-t.x[0]\nerror missing-move .:t.x[0]>t.x['a']",
		},
		{
			"ignored arguments still tell objects apart", code(resource("aws_s3_bucket", "«a¦b»", `bucket = "«a¦b»"; lifecycle { ignore_changes = all }`)),
			"-aws_s3_bucket.a\nwarning resource-destroyed",
		},
		{
			"a key whose only user is destroyed",
			code(resource("tls_private_key", "«a¦b»", `algorithm = "RSA"`), object("«a¦b»", `triggers_replace = "«a¦b»"; input = tls_private_key.«a¦b».id`)),
			"-tls_private_key.a -t.a\nwarning resource-destroyed",
		},
		{
			"an old move is in the way", code(object("«b¦a»", db), block("moved", "from = terraform_data.a; to = terraform_data.b")),
			"-t.b\nerror missing-move .:t.b>t.a",
		},
		{"a move is left over", code(object("a", db), added(block("moved", "from = terraform_data.a; to = terraform_data.b"))), "-t.b\nerror missing-move"},
		{
			"a call is renamed around a written move",
			files{
				"main.tf":     block(`module "«x¦y»"`, `source = "./app"`),
				"app/main.tf": object("«a¦b»", db) + added(block("moved", "from = terraform_data.a; to = terraform_data.b")),
			},
			"-module.x.t.a\nerror missing-move .:module.x>module.y safe",
		},
		{
			"a wrapper is taken away",
			files{"main.tf": block(`module "x"`, `source = "./«out¦in»"`), "out/main.tf": block(`module "x"`, `source = "../in"`), "in/main.tf": object("a", db)},
			"-module.x.module.x.t.a\nerror missing-move .:module.x.module.x>module.x safe",
		},
		{
			"in an excluded module",
			files{".tfsteady.hcl": `exclude = ["vendor/**"]`, "main.tf": block(`module "x"`, `source = "./vendor/m"`), "vendor/m/main.tf": object("«a¦b»", db)},
			"-module.x.t.a\nerror missing-move vendor/m:t.a>t.b",
		},
		{
			"into a module instance that is deployed",
			files{
				"main.tf":   removed(block(`module "x"`, `source = "./x"`)) + block(`module "y"`, `source = "./y"`),
				"x/main.tf": object("a", db), "y/main.tf": object("«gone¦a»", `triggers_replace = "«old¦db»"`),
			},
			"-module.x.t.a -module.y.t.gone\nerror missing-move .:module.x.t.a>module.y.t.a safe\nnote resource-destroyed",
		},
		{
			"a move in a module ends the one that OpenTofu implies for its call",
			files{"main.tofu": block(`module "x"`, `source = "./app"«¦; count = 1»`), "app/main.tf": kept + object("«a¦b»", db)},
			"-module.x[0].t.a\nerror missing-move app:t.a>t.b .:module.x>module.x[0] safe",
		},
		{"a block that is off", code(block(`variable "on"`, "default = false"), object("«a¦b»", "count = var.on ? 1 : 0; "+db)), ""},
		{
			"and that inputs from elsewhere may switch on",
			code("variable \"stage\" {}\n", block(`variable "on"`, "default = false"), object("«a¦b»", "count = var.on ? 1 : 0; "+db)),
			"error missing-move .:t.a>t.b safe",
		},
		{
			"a key that another deployment still has",
			files{
				"main.tf":    "variable \"m\" {}\n" + object("x", "for_each = var.m; triggers_replace = each.value"),
				"dev.tfvars": `m = { «a¦n» = "one" }`, "prod.tfvars": `m = { a = "one" }`,
			},
			"-t.x['a']\nerror missing-move .:t.x['a']>t.x['n']",
		},
		{
			"a call that is not installed", code(block(`module "«a¦b»"`, `source = "acme/vpc/aws"; name = "main"`)),
			"error missing-move .:module.a>module.b safe",
		},
		{
			"another name in a nested block", code(resource("kubernetes_secret", "«a¦b»", `metadata { name = "«a¦b»" }`)),
			"-kubernetes_secret.a\nnote resource-destroyed",
		},
		{
			"the same name in a nested block", code(resource("kubernetes_secret", "«a¦b»", block("metadata", `name = "a"; labels = { v = «1¦2» }`))),
			"-kubernetes_secret.a\nwarning missing-move .:kubernetes_secret.a>kubernetes_secret.b",
		},
		{
			"a part of the name becomes a variable", code("variable \"v\" {}\n", resource("aws_sqs_queue", "«a¦b»", `name = "orders-«eu¦${var.v}»"; delay_seconds = 1`)),
			"-aws_sqs_queue.a\nwarning missing-move .:aws_sqs_queue.a>aws_sqs_queue.b",
		},
		{
			"most of the name does", code("variable \"v\" {}\n", resource("aws_sqs_queue", "«a¦b»", `name = "«orders¦${var.v}»-eu"; delay_seconds = 1`)),
			"-aws_sqs_queue.a\nwarning resource-destroyed",
		},
		{
			"a switch passes to the call",
			files{"main.tf": kept + removed(resource("nomad_job", "a", `count = 1; jobspec = "x"`)) + added(block(`module "m"`, `source = "./m"; count = 1`)), "m/main.tf": added(resource("nomad_job", "a", `jobspec = "y"`))},
			"-nomad_job.a[0]\nwarning missing-move .:nomad_job.a[0]>module.m[0].nomad_job.a",
		},
		{
			"a part of an object that is destroyed",
			code(resource("google_artifact_registry_repository", "«a¦b»", `repository_id = "«a¦b»"`),
				resource("google_artifact_registry_repository_iam_member", "«a¦b»", `repository = google_artifact_registry_repository.«a¦b».name; role = "r"; member = "m"`)),
			"-google_artifact_registry_repository.a -google_artifact_registry_repository_iam_member.a\nwarning resource-destroyed",
		},
		{
			"a part of an object that stays, through another provider",
			code(block(`provider "aws"`, `allowed_account_ids = ["1"]`), block(`provider "aws"`, `alias = "b"; allowed_account_ids = ["2"]`),
				resource("aws_s3_bucket", "x", `provider = aws.b; bucket = "x"`), resource("aws_s3_bucket_policy", "«a¦b»", `bucket = aws_s3_bucket.x.id; policy = "{}"«¦; provider = aws.b»`)),
			"-aws_s3_bucket_policy.a\nwarning missing-move .:aws_s3_bucket_policy.a>aws_s3_bucket_policy.b",
		},
		{
			"a move that the base had left over too",
			code("variable \"on\" {}\n", object("a", "count = var.on ? 1 : 0; "+db+"; input = «1¦2»"), block("moved", "from = terraform_data.a[0]; to = terraform_data.a")), "",
		},
		{
			"a data source moves along",
			files{
				"main.tf":   kept + removed(`data "aws_region" "here" {}`+"\n"+object("a", "triggers_replace = data.aws_region.here.name")) + added(block(`module "m"`, `source = "./m"`)),
				"m/main.tf": added(`data "aws_region" "current" {}` + "\n" + object("a", "triggers_replace = data.aws_region.current.name")),
			},
			"-t.a\nerror missing-move .:t.a>module.m.t.a safe",
		},
	})
}

func TestEqualArgumentsThatProveNothing(t *testing.T) {
	password := resource("random_password", "«a¦b»", "length = 16")
	const unsafe, safe = "-random_password.a\nwarning missing-move .:random_password.a>random_password.b", "-random_password.a\nerror missing-move .:random_password.a>random_password.b safe"
	provisioner := func(command string) string { return block(`provisioner "local-exec"`, "command = "+command) }
	role := func(setting string) files {
		return code(block(`provider "aws"`, `alias = "b"; `+setting), resource("aws_iam_role", "«a¦b»", `name = "r"«¦; provider = aws.b»`))
	}
	providers := func(name, body string) string {
		return block("provider "+name, `alias = "a"; `+fmt.Sprintf(body, "a")) + block("provider "+name, `alias = "b"; `+fmt.Sprintf(body, "b")) +
			block("provider "+name, `alias = "c"; `+fmt.Sprintf(body, "a"))
	}
	namespace := func(alias string) files {
		return code(providers(`"kubernetes"`, "host = %q"), resource("kubernetes_secret", "«a¦b»", "provider = kubernetes."+alias+`; metadata { name = "x" }`))
	}
	call := func(alias string) files {
		return code(providers(`"aws"`, "region = %q"), block(`module "«a¦b»"`, `source = "acme/vpc/aws"; name = "main"; providers = { aws = aws.`+alias+" }"))
	}
	judge(t, []scenario{
		{"nothing uses either", code(password), safe},
		{"its user follows", code(password, object("db", "input = random_password.«a¦b».result")), safe},
		{"its output follows", code(password, block(`output "o"`, "value = random_password.«a¦b».result")), safe},
		{"another user", code(password, object("db", "input = «random_password.a.result¦1»"), object("web", "input = «1¦random_password.b.result»")), unsafe},
		{"another output", code(password, block(`output "«alice¦bob»"`, "value = random_password.«a¦b».result")), unsafe},
		{"only the new one is used", code(password, added(object("web", "input = random_password.b.result"))), unsafe},
		{"the new one is imported", code(password, added(block("import", `to = random_password.b; id = "x"`))), unsafe},
		{
			"other instances",
			files{"modules/m/main.tf": "variable \"admins\" {}\nvariable \"guests\" {}\n" + resource("random_password", "«a¦b»", "for_each = var.«admins¦guests»; length = 16")},
			"warning missing-move modules/m:random_password.a>random_password.b",
		},
		{
			"a key is rotated", code(resource("aws_iam_access_key", "«v3¦v4»", `user = "ci"`), block(`output "o"`, "value = aws_iam_access_key.«v3¦v4».id")),
			"-aws_iam_access_key.v3\nwarning missing-move .:aws_iam_access_key.v3>aws_iam_access_key.v4",
		},
		{
			"by its key", code(resource("aws_iam_access_key", "x", `for_each = toset(["«v3¦v4»"]); user = "ci"`)),
			"-aws_iam_access_key.x['v3']\nwarning missing-move .:aws_iam_access_key.x['v3']>aws_iam_access_key.x['v4']",
		},
		{"a number is no rotation of an address", code(resource("aws_eip", "«nat¦nat1»", `domain = "vpc"`)), "-aws_eip.nat\nerror missing-move .:aws_eip.nat>aws_eip.nat1 safe"},
		{"the same provisioner", code(object("«a¦b»", provisioner(`"seed"`))), "-t.a\nerror missing-move .:t.a>t.b safe"},
		{"another provisioner", code(object("«a¦b»", provisioner(`"«migrate¦seed»"`))), "-t.a\nnote resource-destroyed"},
		{"and the same trigger", code(object("«a¦b»", `triggers_replace = "v1"; `+provisioner(`"«migrate¦seed»"`))), "-t.a\nwarning missing-move .:t.a>t.b"},
		{"another cluster", namespace("«a¦b»"), "-kubernetes_secret.a\nwarning missing-move .:kubernetes_secret.a>kubernetes_secret.b"},
		{"another alias of one cluster", namespace("«a¦c»"), "-kubernetes_secret.a\nerror missing-move .:kubernetes_secret.a>kubernetes_secret.b safe"},
		{"an alias that assumes a role", role(`assume_role { role_arn = "arn:aws:iam::2:role/a" }`), "-aws_iam_role.a\nwarning missing-move .:aws_iam_role.a>aws_iam_role.b"},
		{"an alias with a profile", role(`profile = "b"`), "-aws_iam_role.a\nwarning missing-move .:aws_iam_role.a>aws_iam_role.b"},
		{"an alias with only another region", role(`region = "b"`), "-aws_iam_role.a\nerror missing-move .:aws_iam_role.a>aws_iam_role.b safe"},
		{"a call with another provider", call("«a¦b»"), "warning missing-move .:module.a>module.b"},
		{"a call with a like provider", call("«a¦c»"), "error missing-move .:module.a>module.b safe"},
	})
}

func TestMovesIntoInstancesThatAreNotKnown(t *testing.T) {
	const names = "variable \"names\" {}\n"
	user := func(name string) string { return resource("aws_iam_user", name, `name = "ci-`+name+`"`) }
	users := func(body string) string {
		return added(resource("aws_iam_user", "all", "for_each = toset(var.names); "+body))
	}
	rekeyed := func(key, more string) files {
		return code(names, resource("aws_iam_user", "x", "for_each = { for u in var.names : "+key+" => u }; name = each.value.name"), more)
	}
	judge(t, []scenario{
		{
			"the names give the keys", code(names, removed(user("a")+user("b")), users(`name = "ci-${each.value}"`)),
			"-aws_iam_user.a -aws_iam_user.b\nwarning missing-move .:aws_iam_user.a>aws_iam_user.all['a'] .:aws_iam_user.b>aws_iam_user.all['b']",
		},
		{"no key gives the name", code(names, removed(user("a")), users(`name = "bot-${each.key}"`)), "-aws_iam_user.a\nwarning resource-destroyed"},
		{
			"within a block", code(names, resource("aws_iam_user", "x", `«name = "ci"¦for_each = toset(var.names); name = each.key»`)),
			"-aws_iam_user.x\nwarning missing-move .:aws_iam_user.x>aws_iam_user.x['ci']",
		},
		{
			"the same code over another collection",
			files{"modules/m/main.tf": block(`variable "«names¦users»"`, "") + resource("aws_iam_user", "«a¦b»", "for_each = var.«names¦users»; name = each.value.name")},
			"warning missing-move modules/m:aws_iam_user.a>aws_iam_user.b",
		},
		{"longer keys", rekeyed(`"${u.name}«¦/${u.path}»"`, ""), "warning missing-move"},
		{
			"longer keys, and names with them", code(names, resource("aws_iam_user", "x", `for_each = { for n in var.names : "«¦ci-»${n}" => n }; name = each.key`)),
			"warning resource-destroyed",
		},
		{"keys that may be the same", rekeyed("u.«name¦id»", ""), "note unchecked-change"},
		{
			"longer keys, and moves for some", rekeyed(`"«¦ci/»${u.name}"`, added(block("moved", `from = aws_iam_user.x["a"]; to = aws_iam_user.x["ci/a"]`))),
			"note unchecked-change",
		},
		{
			"longer keys of a call",
			with(code(names, block(`module "app"`, `source = "./app"; for_each = { for n in var.names : "«¦ci/»${n}" => n }; name = each.value`)), app),
			"note unchecked-change",
		},
		{
			"a new switch that callers may turn on",
			files{"modules/m/main.tf": names + added(block(`variable "on"`, "default = false")) + object("«a¦b»", `«¦count = var.on ? 1 : 0; »triggers_replace = "db"`)},
			"-t.a\nnote resource-destroyed\nerror missing-move modules/m:t.a>t.b[0] safe",
		},
	})
}

func TestWhereADataSourceLooks(t *testing.T) {
	bucket := func(data, alias string) files {
		return code(block(`provider "aws"`, `region = "a"`), block(`provider "aws"`, `alias = "b"; region = "b"`), block(`provider "aws"`, `alias = "c"; region = "a"`),
			block(`data "`+data+`" "x"`, "«provider = aws¦"+alias+"»"), resource("aws_s3_bucket", "x", "bucket = data."+data+".x.id"))
	}
	judge(t, []scenario{
		{"another region", bucket("aws_region", "provider = aws.b"), "note unchecked-change"},
		{"the same region", bucket("aws_region", "provider = aws.c"), ""},
		{"written out", bucket("aws_region", `provider = aws.b; region = "a"`), ""},
		{"an answer that has no region", bucket("aws_caller_identity", "provider = aws.b"), ""},
	})
}

func TestOneEditBehindSeveralDataSources(t *testing.T) {
	lookup := func(name string) string {
		return block(`data "aws_vpc" "`+name+`"`, block("filter", `name = "`+name+`"; values = [local.account]`)) + object(name, "triggers_replace = data.aws_vpc."+name+".id")
	}
	enter(t, files{"main.tf": lookup("a") + lookup("b"), "locals.tf": block("locals", `account = "«dev¦prod»"`)})
	if findings := readReport(t).Findings; len(findings) != 1 || findings[0].File != "locals.tf" {
		t.Errorf("got %v", findings)
	}
}

func TestConditionsThatOnlyWiden(t *testing.T) {
	repeated := func(repeat string) files {
		return files{"modules/m/main.tf": "variable \"a\" {}\nvariable \"b\" {}\n" + object("x", repeat)}
	}
	const doubt = "note unchecked-change"
	judge(t, []scenario{
		{"another way on", repeated("count = var.a «¦|| var.b» ? 1 : 0"), ""},
		{"one way less", repeated("count = var.a «|| var.b¦» ? 1 : 0"), doubt},
		{"one demand less", repeated("count = var.a «&& var.b¦» ? 1 : 0"), ""},
		{"another demand", repeated("count = var.a «¦&& var.b» ? 1 : 0"), doubt},
		{"off in fewer cases", repeated("count = var.a «¦&& var.b» ? 0 : 1"), ""},
		{"off in more", repeated("count = var.a «¦|| var.b» ? 0 : 1"), doubt},
		{"negated", repeated("count = !(var.a «¦|| var.b») ? 1 : 0"), doubt},
		{"between two numbers", repeated("count = var.a «¦|| var.b» ? 1 : 2"), doubt},
		{"more to subtract from", repeated(`for_each = setsubtract(concat(["x"«¦, "y"»], var.a), var.b)`), ""},
		{"more to subtract", repeated(`for_each = setsubtract(var.b, concat(["x"«¦, "y"»], var.a))`), doubt},
	})
}

func TestNewSwitchThatUnseenInputsMayTurnOn(t *testing.T) {
	call := block(`module "app"`, `source = "./app"; name = "shop"«¦; count = var.on ? 1 : 0»`)
	enter(t, with(code("variable \"stage\" {}\n", added(block(`variable "on"`, "default = false")), call), app))
	if got := verdict(t); !strings.HasSuffix(got, "error missing-move .:module.app>module.app[0] safe") {
		t.Errorf("got:\n%s", got)
	}
	runAll(t, "--fix")
	if got := verdict(t); !strings.HasSuffix(got, "note resource-destroyed") {
		t.Errorf("with the default it is still destroyed, but after --fix:\n%s", got)
	}
}

func TestManyMovesToOneFile(t *testing.T) {
	content := files{"moved.tf": block("moved", "from = terraform_data.old; to = terraform_data.kept"), "main.tf": kept}
	for n := range 50 {
		content["main.tf"] += object(fmt.Sprintf("«a¦b»%d", n), fmt.Sprintf(`triggers_replace = "v%d"`, n))
	}
	enter(t, content)
	runAll(t, "--fix")
	written, err := os.ReadFile("moved.tf")
	if got := verdict(t); err != nil || got != "" || strings.Count(string(written), "moved {") != 51 {
		t.Errorf("after --fix: %q, %v\n%s", got, err, written)
	}
}

func TestDestroyed(t *testing.T) {
	bucket := func(more string) string { return resource("aws_s3_bucket", "b", `bucket = "logs"`+more) }
	remote := block(`module "db"`, `source = "acme/db/aws"`)
	removal := func(destroy string) string {
		return added("removed {\n  from = aws_s3_bucket.b\n  lifecycle {\n    destroy = " + destroy + "\n  }\n}\n")
	}
	judge(t, []scenario{
		{"holds data", code(kept, removed(bucket(""))), "-aws_s3_bucket.b\nwarning resource-destroyed"},
		{"a whole file", files{"main.tf": kept, "more.tf": removed(bucket("") + object("a", ""))}, "-aws_s3_bucket.b -t.a\nwarning resource-destroyed"},
		{"meant", code(kept, removed(bucket("")), removal("true")), "-aws_s3_bucket.b"},
		{"forgotten", code(kept, removed(bucket("")), removal("false")), ""},
		{"protected", code(bucket("; count = «1¦0»; lifecycle { prevent_destroy = true }")), "-aws_s3_bucket.b[0]\nerror resource-destroyed"},
		{"never deployed", code(kept, removed(bucket("; count = 0"))), ""},
		{"may not exist", code("variable \"on\" {}\n", removed(bucket("; count = var.on ? 1 : 0"))), "warning resource-destroyed"},
		{
			"a workspace in which the base is invalid",
			code(block("locals", `k = terraform.workspace == "a" ? {} : { n = 1 }; v = «1¦2»`), object("x", "count = min(local.k.n, local.v)")), "",
		},
		{
			"what a remote call held is forgotten",
			code(kept, removed(remote), added("removed {\n  from = module.db.aws_db_instance.this\n  lifecycle {\n    destroy = false\n  }\n}\n")),
			"note unchecked-change",
		},
		{
			"something left it long ago",
			code(kept, removed(remote), block("moved", "from = module.db.terraform_data.a; to = terraform_data.kept")), "warning resource-destroyed",
		},
		{
			"a unit whose code is elsewhere",
			files{"main.tf": kept, "live/db/terragrunt.hcl": removed(block("terraform", `source = "tfr:///acme/db/aws?version=1.0.0"`))}, "note unchecked-change",
		},
		{"may have had none", code("variable \"n\" {}\n", bucket("; count = «var.n¦0»")), "note unchecked-change"},
		{"a narrower switch", code("variable \"a\" {}\nvariable \"b\" {}\n", bucket("; count = var.a«¦ && var.b» ? 1 : 0")), "note unchecked-change"},
		{"unknown keys gain one", code("variable \"m\" {}\n", object("x", "for_each = merge(var.m, { a = 1«¦, b = 2» })")), ""},
		{"unknown keys lose one", code("variable \"m\" {}\n", object("x", "for_each = merge(var.m, { a = 1«, b = 2¦» })")), "note unchecked-change"},
		{
			"a move onto an address in use",
			code(object("x", `count = «2¦1»; triggers_replace = [«"ann", ¦»"bob"][count.index]`), added(block("moved", "from = terraform_data.x[1]; to = terraform_data.x[0]"))),
			"±t.x[0] -t.x[1]\nerror instance-shift",
		},
	})
}

func TestReplaced(t *testing.T) {
	const open = "variable \"v\" {}\n"
	role := resource("aws_iam_role", "r", `name = "r"; path = "«/¦/jobs/»"`)
	trigger := func(on string) string { return object("b", "lifecycle { replace_triggered_by = ["+on+"] }") }
	library := func(variables, value string) files {
		return files{"modules/m/main.tf": variables + object("a", "triggers_replace = "+value)}
	}
	queue := func(more string) string { return resource("aws_sqs_queue", "q", `name = "q"; `+more) }
	allowing := func(version string) string {
		return block("terraform", `required_providers { aws = { version = "`+version+`" } }`)
	}
	ireland, movedRegion := block(`provider "aws"`, `region = "eu-west-1"`), block(`provider "aws"`, `region = "«eu¦us»-west-1"`)
	packed := block(`data "archive_file" "z"`, `source_dir = "${path.module}/src"`) + object("a", "triggers_replace = data.archive_file.z.output_md5")
	table := func(more string) string {
		return "locals {\n  t = {\n    dev = { name = \"d\", size = 1, keys = [] }\n    prod = { name = \"p\", " + more + " }\n  }\n}\n"
	}
	waiting := block(`data "aws_partition" "p"`, "depends_on = [aws_sqs_queue.q]") + object("a", "triggers_replace = data.aws_partition.p.partition")
	defaultTags := block(`provider "aws"`, "default_tags { tags = { a = «1¦2» } }")
	ignoring := func(which string) string {
		return block(`provider "aws"`, "default_tags { tags = { ab = «1¦2» } }; ignore_tags { "+which+" }")
	}
	project := block(`provider "google"`, `project = "p"`)
	assuming := func(role string) string {
		return block(`provider "aws"`, `assume_role { role_arn = "arn:aws:iam::`+role+`" }`)
	}
	judge(t, []scenario{
		{"in place", code(object("a", "input = «1¦2»")), ""},
		{"cascade", code(object("a", "triggers_replace = «1¦2»"), object("b", "triggers_replace = terraform_data.a.id")), "±t.a ±t.b\nnote forced-replacement"},
		{"a written argument stays known", code(role, object("b", "triggers_replace = aws_iam_role.r.name")), "±aws_iam_role.r\nnote forced-replacement"},
		{"an update renews an output", code(object("a", "input = «1¦2»"), object("b", "triggers_replace = terraform_data.a.output")), "±t.b\nnote forced-replacement"},
		{"ignored", code(object("a", "triggers_replace = «1¦2»; lifecycle { ignore_changes = [triggers_replace] }")), ""},
		{"one key ignored", code(resource("null_resource", "a", `triggers = { k = "«1¦2»", l = 1 }; lifecycle { ignore_changes = [triggers["k"]] }`)), ""},
		{"one element ignored", code(object("a", `triggers_replace = ["«1¦2»", "x"]; lifecycle { ignore_changes = [triggers_replace[0]] }`)), ""},
		{
			"a list is read from another", code(object("a", `input = ["«1¦2»"]`), object("b", "triggers_replace = terraform_data.a.input")),
			"±t.b\nnote forced-replacement",
		},
		{
			"a replacement ends the ignoring",
			code(object("a", "input = «1¦2»; triggers_replace = «1¦2»; lifecycle { ignore_changes = [input] }"), object("b", "triggers_replace = terraform_data.a.input")),
			"±t.a ±t.b\nnote forced-replacement",
		},
		{
			"an id that is the name",
			code(resource("aws_s3_bucket", "b", `bucket = "b"`), resource("aws_s3_bucket_policy", "p", "bucket = aws_s3_bucket.b.«id¦bucket»")), "",
		},
		{"a name gives way to a prefix", code(resource("aws_s3_bucket", "b", `«bucket = "a"¦bucket_prefix = "p"»`)), "±aws_s3_bucket.b\nwarning forced-replacement"},
		{
			"also of a part",
			code(object("a", "input = { p = «1¦2», q = «1¦2» }; triggers_replace = «1¦2»; lifecycle { ignore_changes = [input.p] }"), object("b", "triggers_replace = terraform_data.a.input")),
			"±t.a ±t.b\nnote forced-replacement",
		},
		{
			"which leaves the other parts",
			code(object("a", "input = { p = «1¦2», q = 1 }; triggers_replace = «1¦2»; lifecycle { ignore_changes = [input] }"), object("b", "triggers_replace = terraform_data.a.input.q")),
			"±t.a\nnote forced-replacement",
		},
		{"an id becomes a list of ids", code(kept, object("a", "triggers_replace = «terraform_data.kept.id¦[terraform_data.kept.id]»")), "±t.a\nnote forced-replacement"},
		{"the region under its new name", code(`data "aws_region" "r" {}`+"\n", object("a", `triggers_replace = "${data.aws_region.r.«name¦region»}-${data.aws_region.r.«name¦id»}"`)), ""},
		{"triggered", code(object("a", "input = «1¦2»"), trigger("terraform_data.a")), "±t.b\nnote forced-replacement"},
		{"another attribute", code(object("a", "input = «1¦2»"), trigger("terraform_data.a.id")), ""},
		{"a trigger that is created", code(added(object("a", "")), object("b", "«¦lifecycle { replace_triggered_by = [terraform_data.a] }»")), ""},
		{"another object", code(object("p", ""), object("q", ""), object("a", "triggers_replace = terraform_data.«p¦q».id")), "±t.a\nnote forced-replacement"},
		{"text around an unknown", code(open, object("a", `triggers_replace = "${var.v}-«a¦b»"`)), "±t.a\nnote forced-replacement"},
		{"text put together otherwise", code(open, object("a", `triggers_replace = «"${var.v}-a-b"¦format("%s-b", join("-", [var.v, "a"]))»`)), ""},
		{"a document inside text", code(open, object("a", `triggers_replace = "[${jsonencode({ v = var.v, n = «1¦2» })}]"`)), "±t.a\nnote forced-replacement"},
		{"a literal becomes an unknown", code(open, object("a", `triggers_replace = «"x"¦var.v»`)), "note unchecked-change"},
		{"new on every plan", code(object("a", `triggers_replace = timestamp(); input = «1¦2»`)), ""},
		{"a data source asks for another", code(block(`data "aws_ami" "i"`, `name_regex = "«a¦b»"`), object("a", "triggers_replace = data.aws_ami.i.id")), "note unchecked-change"},
		{
			"a data source for each replica is edited",
			code(open, block(`data "acme_text" "t"`, "count = var.v; a = «1¦2»"), object("a", "count = var.v; input = data.acme_text.t[count.index].text")), "",
		},
		{
			"or takes from another list",
			code(open, block(`data "acme_text" "t"`, "count = length(var.v); a = «var.v¦sort(var.v)»[count.index]"),
				object("a", "count = length(var.v); input = data.acme_text.t[count.index].text")),
			"note unchecked-change",
		},
		{"a lookup waits for a tag", code(queue("tags = { a = «1¦2» }"), waiting), "±t.a\nnote forced-replacement"},
		{"a lookup waits for a text that may mean the same", code(queue(`policy = "«a¦b»"`), waiting), "note unchecked-change"},
		{"a lookup waits for a default tag", code(defaultTags, queue(""), waiting), "±t.a\nnote forced-replacement"},
		{"a default tag that is overridden", code(defaultTags, queue("tags = { a = 3 }"), waiting), ""},
		{"a default tag that is null", code(block(`provider "aws"`, "default_tags { tags = { a = 1«¦, b = null» } }"), queue(""), waiting), ""},
		{"a default tag that is ignored", code(ignoring(`keys = ["ab"]`), queue(""), waiting), ""},
		{"a default tag whose prefix is ignored", code(ignoring(`key_prefixes = ["a"]`), queue(""), waiting), ""},
		{"a default tag beside an ignored one", code(ignoring(`keys = ["a"]`), queue(""), waiting), "±t.a\nnote forced-replacement"},
		{"a default tag that may be ignored", code(open, ignoring("keys = var.v"), queue(""), waiting), "note unchecked-change"},
		{
			"default tags that a published module leaves to its callers",
			files{"modules/m/main.tf": "«" + block(`provider "aws"`, "default_tags { tags = { a = 1 } }") + "¦»" + queue("") + waiting}, "note unchecked-change",
		},
		{"a default tag that may be overridden", code(open, defaultTags, queue("tags = var.v"), waiting), "note unchecked-change"},
		{"an id under its other name", code(queue(""), resource("aws_sqs_queue_policy", "p", "queue_url = aws_sqs_queue.q.«id¦url»")), ""},
		{"an id and what is not one", code(queue(""), resource("aws_sqs_queue_policy", "p", "queue_url = aws_sqs_queue.q.«id¦arn»")), "note unchecked-change"},
		{"a packed directory", files{"main.tf": packed, "src/app.py": "«1¦2»"}, "note unchecked-change"},
		{
			"a file that fits a data source's pattern",
			files{"main.tf": block(`data "kubectl_path_documents" "d"`, `pattern = "k/*.yaml"`) + object("a", "triggers_replace = data.kubectl_path_documents.d.id"), "k/a.yaml": "«1¦2»"},
			"note unchecked-change",
		},
		{"a file beside a packed directory", files{"main.tf": packed, "test/app.py": "«1¦2»"}, ""},
		{
			"a file that a data source reads",
			files{"main.tf": block(`data "local_file" "f"`, `filename = "name.txt"`) + object("a", "triggers_replace = data.local_file.f.content"), "name.txt": "«a¦b»"},
			"note unchecked-change",
		},
		{"another field of an unknown row", code(open, table("size = «1¦2»"), object("a", "triggers_replace = local.t[var.v].name")), ""},
		{"that field of an unknown row", code(open, table("size = «1¦2»"), object("a", "triggers_replace = local.t[var.v].size")), "note unchecked-change"},
		{"a field that a row gains", code(open, table("«¦size = 2»"), object("a", `triggers_replace = lookup(local.t[var.v], "size", 1)`)), "note unchecked-change"},
		{"a row with a fallback", code(open, table("size = «1¦2»"), object("a", `triggers_replace = lookup(local.t, var.v, local.t.dev).name`)), ""},
		{"a set in a row grows", code(open, table(`keys = ["a"«¦, "b"»]`), object("a", "for_each = toset(local.t[var.v].keys)")), ""},
		{"a set in a row shrinks", code(open, table(`keys = ["a"«, "b"¦»]`), object("a", "for_each = toset(local.t[var.v].keys)")), "note unchecked-change"},
		{
			"a variable is renamed, but not in its var file",
			files{"main.tf": block(`variable "«l¦m»"`, "default = []") + object("a", "for_each = toset(var.«l¦m»)"), "prod.tfvars": `l = ["x"]`},
			"-t.a['x']\nnote resource-destroyed",
		},
		{"a type that is not known", code(resource("acme_thing", "a", "size = «1¦2»")), "note unchecked-change"},
		{"its tags", code(resource("acme_thing", "a", "tags = { a = «1¦2» }")), ""},
		{"another region", code(movedRegion, queue("")), "note unchecked-change"},
		{"another region for what has none", code(allowing("~> 5.0"), movedRegion, resource("aws_iam_user", "u", `name = "u"`)), ""},
		{"another region, and a null of its own", code(movedRegion, queue("region = null")), "note unchecked-change"},
		{"another region, and one of its own", code(movedRegion, queue(`region = "eu-north-1"`)), ""},
		{"the provider's region written out", code(ireland, queue(`«¦region = "eu-west-1"»`)), ""},
		{"a region of its own", code(ireland, queue(`«¦region = "us-east-1"»`)), "±aws_sqs_queue.q\nwarning forced-replacement"},
		{"its own region dropped", code(ireland, queue(`«region = "us-east-1"¦»`)), ""},
		{"the environment's region written out", code(queue(`«¦region = "us-east-1"»`)), "note unchecked-change"},
		{
			"a region in place of an alias",
			code(allowing("~> «5¦6».0"), ireland, block(`provider "aws"`, `alias = "us"; region = "us-east-1"`), queue(`«provider = aws.us¦region = "us-east-1"»`)),
			"",
		},
		{
			"one instance of a provider",
			code(block(`provider "aws"`, `alias = "in"; for_each = { a = "eu-west-«1¦2»", b = "us-east-1" }; region = each.value`),
				queue(`for_each = toset(["a", "b"]); provider = aws.in[each.key]`)),
			"note unchecked-change",
		},
		{
			"an instance of a provider that nothing uses",
			code(block(`provider "aws"`, `alias = "in"; for_each = { a = "eu-west-«1¦2»", b = "us-east-1" }; region = each.value`), queue(`provider = aws.in["b"]`)),
			"",
		},
		{"the provider's project written out", code(project, resource("google_storage_bucket", "b", `name = "b"«¦; project = "p"»`)), ""},
		{"a project that a link may have given", code(project, resource("google_storage_bucket", "b", `name = "b"«¦; project = "q"»`)), "note unchecked-change"},
		{"a project of its own", code(project, resource("google_pubsub_topic", "b", `name = "b"«¦; project = "q"»`)), "±google_pubsub_topic.b\nwarning forced-replacement"},
		{"another profile", code(block(`provider "aws"`, `profile = "«a¦b»"`), queue("")), "note unchecked-change"},
		{"an alias with a key", code(open, block(`provider "aws"`, `alias = "b"; access_key = var.v`), queue("«¦provider = aws.b»")), "note unchecked-change"},
		{"other accounts allowed", code(block(`provider "aws"`, `allowed_account_ids = ["«1¦2»"]`), queue("")), "note unchecked-change"},
		{"one more account allowed", code(block(`provider "aws"`, `allowed_account_ids = ["1"«¦, "2"»]`), queue("")), ""},
		{"an account from another variable", code(open, "variable \"w\" {}\n", assuming("${var.«v¦w»}:role/a"), queue("")), "note unchecked-change"},
		{"an account from another row", code(open, assuming("${var.v.«a¦b»}:role/a"), queue("")), "note unchecked-change"},
		{"an alias that assumes a role", code(block(`provider "aws"`, `alias = "b"; assume_role { role_arn = "arn:aws:iam::2:role/a" }`), queue("«¦provider = aws.b»")), "note unchecked-change"},
		{"an alias with a profile", code(block(`provider "aws"`, `alias = "b"; profile = "b"`), queue("«¦provider = aws.b»")), "note unchecked-change"},
		{"a role whose name comes from another variable", code(open, "variable \"w\" {}\n", assuming("1:role/${var.«v¦w»}"), queue("")), ""},
		{"another role in an unknown account", code(open, assuming("${var.v}:role/«a¦b»"), queue("")), ""},
		{"another account", code(assuming("«1¦2»:role/a"), resource("aws_sqs_queue", "q", `name = "q"`)), "note unchecked-change"},
		{"another role in the account", code(assuming("1:role/«a¦b»"), resource("aws_sqs_queue", "q", `name = "q"`)), ""},
		{
			"an alias, where the environment gave the region",
			code(block(`provider "aws"`, `alias = "us"; region = "us-east-1"`), resource("aws_sqs_queue", "q", `name = "q"«¦; provider = aws.us»`)),
			"note unchecked-change",
		},
		{"the beta provider", code(resource("google_pubsub_topic", "q", `name = "q"«¦; provider = google-beta»`)), ""},
		{"a chart's version", code(resource("helm_release", "a", `name = "a"; version = "«1¦2»"`)), ""},
		{"a release's namespace", code(resource("helm_release", "a", `name = "a"; namespace = "«a¦b»"`)), "note unchecked-change"},
		{"callers cannot be setting a new variable", library(added(block(`variable "v"`, "default = null")), `«"x"¦coalesce(var.v, "x")»`), ""},
		{"callers rely on a default", library(block(`variable "v"`, `default = "«a¦b»"`), "var.v"), "±t.a\nnote forced-replacement"},
		{
			"one edit in two deployments",
			files{"main.tf": open + object("a", `triggers_replace = "${var.v}-«a¦b»"`), "dev.tfvars": `v = "dev"`, "prod.tfvars": `v = "prod"`},
			"±t.a ±t.a\nnote forced-replacement",
		},
	})
}

func TestPublishedModulesThatGrow(t *testing.T) {
	const unchecked = "note unchecked-change"
	library := func(blocks ...string) files { return files{"modules/m/main.tf": strings.Join(blocks, "")} }
	typed := func(ty string) string { return block(`variable "v"`, "type = "+ty) }
	x := func(expr string) string { return object("x", "triggers_replace = "+expr) }
	each := func(over, expr string) string { return object("x", "for_each = "+over+"; triggers_replace = "+expr) }
	sizes := block("locals", `sizes = { s = 1«¦, m = 2» }`)
	judge(t, []scenario{
		{"a new optional attribute", library(typed("map(object({ a = string«¦, b = optional(string)» }))"), each("var.v", "«null¦each.value.b»")), ""},
		{"whose default is new", library(typed(`object({ a = string«¦, b = optional(string, "n")» })`), x(`«"o"¦var.v.b»`)), "±t.x\nnote forced-replacement"},
		{"that callers could pass before", library(typed("«any¦object({ b = optional(string) })»"), x("«null¦var.v.b»")), unchecked},
		{"callers rely on an attribute's default", library(typed(`object({ a = optional(string, "«o¦n»") })`), x("var.v.a")), "±t.x\nnote forced-replacement"},
		{
			"a block is split by it",
			library(
				typed("map(object({ a = string«¦, b = optional(bool, true)» }))"),
				object("«x¦y»", "for_each = «var.v¦{ for k, v in var.v : k => v if v.b }»; triggers_replace = each.value.a"),
				added(object("z", "for_each = { for k, v in var.v : k => v if !v.b }; triggers_replace = each.value.a")),
			),
			"error missing-move modules/m:t.x>t.y safe",
		},
		{"a new override", library(typed("string"), added(block(`variable "w"`, `default = ""`)), x("«var.v¦coalesce(var.w, var.v)»")), ""},
		{"a new map of overrides", library(typed("string"), added(block(`variable "w"`, "default = {}")), x("«1¦lookup(var.w, var.v, 1)»")), ""},
		{"a guard against null", library(typed("string"), x("«var.v¦var.v == null ? null : var.v»")), ""},
		{"that gives something else", library(typed("string"), x(`«var.v¦var.v != null ? var.v : "x"»`)), unchecked},
		{"a new map is tried", library(typed("string"), added(block(`variable "w"`, "default = {}")), x("«var.v¦try(var.w[var.v], var.v)»")), ""},
		{
			"data files of no caller",
			with(library(typed("string"), each(`fileset(var.v, "*.yaml")`, "1"), "# «1¦2»"), files{"fixtures/a.yaml": "«1¦2»"}), "",
		},
		{"a table gains a row", library(typed("string"), sizes, x("local.sizes[var.v]")), ""},
		{"that had a fallback", library(typed("string"), sizes, x("try(abs(local.sizes[var.v]), 0)")), unchecked},
		{"a row is edited", library(typed("string"), x("{ s = «1¦2» }[var.v]")), unchecked},
		{"a new element before the callers'", library(typed("any"), sizes, each("merge(local.sizes, var.v)", "try(each.value.n, 0)")), ""},
		{"or over them", library(typed("any"), sizes, each("merge(var.v, local.sizes)", "each.value")), unchecked},
		{"behind a switch that changes", library(typed("any"), sizes, each("tomap(merge(var.v.«a¦b» ? local.sizes : {}, var.v.more))", "1")), unchecked},
		{"a nested list gains an element", library(typed("any"), each(`{ for n in flatten([["a"«¦, "b"»], var.v]) : "${n}-${n}" => n }`, "each.value")), ""},
		{"or loses one", library(typed("any"), each(`{ for n in flatten([["a"«, "b"¦»], var.v]) : "${n}-${n}" => n }`, "each.value")), unchecked},
	})
}

func TestADoubtNamesTheUnknownThatDecides(t *testing.T) {
	for _, body := range []string{
		`count = var.v; triggers_replace = var.w[«0¦count.index»]`,
		`triggers_replace = [file(var.w), jsondecode(var.w), «"a"¦var.v»]`,
	} {
		enter(t, code(`variable "v" {}`+"\n", `variable "w" {}`+"\n", object("a", body)))
		if findings := readReport(t).Findings; len(findings) != 1 || !strings.Contains(findings[0].Message, "var.v,") {
			t.Errorf("%s: got %+v", body, findings)
		}
	}
}

func TestDeploymentsThatGoAreOneFinding(t *testing.T) {
	gone := removed(object("a", ""))
	enter(t, files{"a/main.tf": gone, "b/main.tf": gone, "c/main.tf": object("a", "")})
	if findings := readReport(t).Findings; len(findings) != 1 || !strings.HasPrefix(findings[0].Message, "a and b are gone") {
		t.Errorf("got %+v", findings)
	}
}

func TestOneEditInSeveralWorkspaces(t *testing.T) {
	enter(t, code(object("a", `triggers_replace = [lookup({ default = 1, prod = 2 }, terraform.workspace, 3), «1¦2»]`)))
	if findings := readReport(t).Findings; len(findings) != 1 || !strings.HasSuffix(findings[0].Message, "default)") {
		t.Errorf("got %+v", findings)
	}
	enter(t, code(object("a", `triggers_replace = { default = 1, prod = «2¦3» }[terraform.workspace]`)))
	if findings := readReport(t).Findings; len(findings) != 1 || !strings.HasSuffix(findings[0].Message, "(in prod)") {
		t.Errorf("got %+v", findings)
	}
}

func TestReplacementShowsNoSecret(t *testing.T) {
	for name, content := range map[string]files{
		"from a var file": {"main.tf": "variable \"v\" {}\n" + object("a", "triggers_replace = var.v"), "terraform.tfvars": `v = "hunter«1¦2»"`},
		"in a URL":        code(object("a", `triggers_replace = "postgres://app:hunter«1¦2»@db"`)),
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, content)
			if out := runAll(t, "--format", "json"); !strings.Contains(out, "forced-replacement") || strings.Contains(out, "hunter") {
				t.Error(out)
			}
		})
	}
}
