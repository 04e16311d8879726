package migrate_test

import (
	"fmt"
	"strings"
	"testing"
)

// stateOf returns a state that holds aws_x.y, with one instance for each JSON object.
func stateOf(key string, attributes ...string) string {
	instances := make([]string, len(attributes))
	for i, attrs := range attributes {
		instances[i] = fmt.Sprintf(`{"index_key": `+key+`, "attributes": %s}`, i, attrs)
	}
	return `{"version": 4, "resources": [{"mode": "managed", "type": "aws_x", "name": "y", "instances": [` + strings.Join(instances, ",") + `]}]}`
}

func TestState(t *testing.T) {
	block := func(body string) string {
		return variable + "resource \"aws_x\" \"y\" {\n  count = length(var.names)\n  " + body + "\n}\n"
	}
	const product = `data "aws_vpcs" "all" {}
data "aws_rules" "all" {}
resource "aws_x" "y" {
  for_each = { for n, pair in setproduct(data.aws_vpcs.all.ids, data.aws_rules.all.rule_ids) : "${n}" => pair }
  vpc_id   = each.value[0]
  rule_id  = each.value[1]
}`
	for _, c := range []struct {
		name, config, state string
		code                int
		want                string
	}{
		{
			"positions are not the configuration's", variable + counted,
			stateOf("%d", `{"name": "api", "password": "hunter2"}`, `{"name": "web"}`), 0, "from = aws_x.y[0]\n+  to   = aws_x.y[\"api\"]",
		},
		{
			"a nested block", block("rule {\nhost = \"${var.names[count.index]}.test\"\n}"),
			stateOf("%d", `{"rule": [{"host": "db.test"}]}`, `{"rule": [{"host": "web.test"}]}`), 0, `destroys aws_x.y["db"]`,
		},
		{
			"data sources without results", product,
			stateOf(`"%d"`, `{"vpc_id": "v2", "rule_id": "r1"}`, `{"vpc_id": "v1", "rule_id": "r1"}`), 0, "from = aws_x.y[\"1\"]\n+  to   = aws_x.y[\"v1/r1\"]",
		},
		{
			"objects that were moved by hand", "terraform {\n  required_version = \"< 1.0\"\n}\n" + variable + counted,
			strings.NewReplacer(`"0"`, `"web"`, `"1"`, `"api"`).Replace(stateOf(`"%d"`, `{"name": "web"}`, `{"name": "api"}`)), 0, "with 0 moved blocks",
		},
		{
			"a position that feeds a number, in a list without a value", required + strings.Replace(counted, "}", "n = count.index\n}", 1),
			stateOf("%d", `{"name": "web"}`), 1, "or give the deployed value of var.names",
		},
		{"the provider changed the case", variable + counted, stateOf("%d", `{"name": "web"}`, `{"name": "API"}`), 1, "another spelling"},
		{"the provider added a zone", variable + counted, stateOf("%d", `{"name": "web"}`, `{"name": "api.example.com."}`), 1, "another spelling"},
		{
			"the provider sorted a set", block(`groups = [var.names[count.index], "base"]`),
			stateOf("%d", `{"groups": ["base", "web"]}`, `{"groups": ["api", "base"]}`), 1, "another spelling",
		},
		{
			"two arguments disagree", block("name = var.names[count.index]\ntags = { Name = var.names[count.index] }"),
			stateOf("%d", `{"name": "web", "tags": {"Name": "api"}}`), 1, "nothing tells which element",
		},
		{"another environment", variable + counted, stateOf("%d", `{"name": "a"}`, `{"name": "b"}`), 1, "inputs belong to this deployment"},
		{"another root", variable + counted, `{"format_version": "1.0"}`, 1, "another root or workspace"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := &project{t: t, dir: t.TempDir()} // no git is needed
			p.write(files{"main.tf": c.config})
			t.Chdir(p.dir)
			p.run(c.state, "migrate", "--state", "-", "--diff").want(c.code, c.want)
		})
	}
}

// Without the list, a key can be read only from an argument that would hold any element as it is.
func TestKeysFromTheStateAlone(t *testing.T) {
	const (
		list   = "variable \"in\" {\n  type = list(string)\n}\n"
		object = "variable \"in\" {\n  type = object({ names = list(string), short = bool })\n}\n"
	)
	for _, c := range []struct {
		variable, list, body string
		read                 bool
	}{
		{list, "var.in", `name = format("%s", E)`, true},
		{list, "var.in", `name = E != null ? tostring(E) : "none"`, true},
		{list, "var.in", "name = E\nsize = length(trimspace(E))", true},
		{list, "var.in", "name = E\nlifecycle {\nignore_changes = [size]\n}", true},
		{object, "var.in.names", "name = E", true},
		{`variable "in" {}`, `split(",", var.in)`, "name = E", true},
		{`variable "in" {}`, "keys(var.in)", "name = E", true},
		{list, "var.in", "name = trimspace(E)", false},
		{list, "var.in", `name = replace("${E}", "/", "-")`, false},
		{list, "var.in", `name = split("@", (E))[0]`, false},
		{list, "var.in", `name = format("%3s", E)`, false},
		{list, "var.in", `name = lookup({ www = "web" }, E, E)`, false},
		{list, "var.in", `name = try({ www = "web" }[E], E)`, false},
		{list, "var.in", `name = E == "www" ? "web" : E`, false},
		{list, "var.in", "name = E\nlifecycle {\nignore_changes = [name]\n}", false},
		{list, "var.in", "name = E\nlifecycle {\nignore_changes = all\n}", false},
		{object, "var.in.names", "name = var.in.short ? substr(E, 0, 3) : E", false},
	} {
		t.Run(c.list+" "+c.body, func(t *testing.T) {
			body := strings.ReplaceAll(c.body, "E", c.list+"[count.index]")
			p := &project{t: t, dir: t.TempDir()}
			p.write(files{"main.tf": c.variable + "\nresource \"aws_x\" \"y\" {\ncount = length(" + c.list + ")\n" + body + "\n}\n"})
			t.Chdir(p.dir)
			if got := p.run(holding("web", "api"), "migrate", "--state", "-", "--diff"); c.read {
				got.want(0, moved("0", "web"))
			} else {
				got.want(1, "nothing tells which element")
			}
		})
	}
}

// No argument holds a name, so an id that cannot be evaluated must not pass for a removed element.
func TestStateHoldsNoName(t *testing.T) {
	p := newProject(t, files{"main.tf": `module "m" {
  source = "acme/x/aws"
}
resource "aws_z" "new" {}
locals {
  ids = [aws_z.new.id, "web", module.m.id]
}
resource "aws_x" "y" {
  count = length(local.ids)
  name  = local.ids[count.index]
}`})
	p.run(holding("web", "i-123"), "migrate", "--state", "-", "--diff").want(1, "nothing tells which element aws_x.y[1]")
}

func TestStateOfARegistryModule(t *testing.T) {
	p := newProject(t, files{
		"main.tf":    variable + "module \"a\" {\n  source = \"acme/x/aws\"\n  count  = length(var.names)\n  name   = var.names[count.index]\n}\n",
		".gitignore": ".terraform\n",
	})
	const state = `{"version": 4, "resources": [
  {"module": "module.a[0]", "mode": "managed", "type": "aws_x", "name": "y", "instances": [{"attributes": {"bucket": "b-api"}}]}]}`
	p.run(state, "migrate", "--state", "-").want(1, "terraform get")
	p.write(files{
		".terraform/modules/modules.json": `{"Modules": [{"Key": "a", "Source": "acme/x/aws", "Dir": ".terraform/modules/a"}]}`,
		".terraform/modules/a/main.tf":    "variable \"name\" {}\nresource \"aws_x\" \"y\" {\n  bucket = \"b-${var.name}\"\n}\n",
	})
	p.run(state, "migrate", "--state", "-", "--diff").want(0, "from = module.a[0]\n+  to   = module.a[\"api\"]")
}

// A count that waits for a data source cannot be planned from an empty state either, unless it is off.
func TestDataSourceThatIsReadLate(t *testing.T) {
	const config = `resource "aws_vpc" "main" {}
variable "on" {}
data "aws_subnets" "all" {
  vpc_id = aws_vpc.main.id
}
resource "aws_x" "y" {
  count = length(data.aws_subnets.all.ids)
  name  = data.aws_subnets.all.ids[count.index]
}`
	state := strings.Replace(holding("b", "a"), `"resources": [`,
		`"resources": [{"mode": "data", "type": "aws_subnets", "name": "all", "instances": [{"attributes": {"ids": ["a", "b"]}}]},`, 1)
	p := newProject(t, files{"main.tf": config})
	p.run(state, "migrate", "--state", "-", "--diff").want(0, moved("0", "b"))
	p.write(files{"main.tf": strings.Replace(config, "length(data.aws_subnets.all.ids)", "var.on ? length(data.aws_subnets.all.ids) : 0", 1)})
	p.run(state, "migrate", "--state", "-", "--diff").want(1, "read only during apply")
}

func TestKeysThatAProviderRespellsAreNotReadFromTheState(t *testing.T) {
	for typ, code := range map[string]int{"aws_route53_record": 1, "aws_route53_zone": 1, "aws_sqs_queue": 0} {
		t.Run(typ, func(t *testing.T) {
			p := &project{t: t, dir: t.TempDir()}
			p.write(files{"main.tf": "variable \"in\" {\n  type = list(string)\n}\nresource \"" + typ + "\" \"y\" {\ncount = length(var.in)\nname = var.in[count.index]\n}\n"})
			t.Chdir(p.dir)
			state := strings.Replace(holding("web", "api"), "aws_x", typ, 1)
			p.run(state, "migrate", "--state", "-", "--diff").want(code, []string{`.y["web"]`, "nothing tells which element"}[code])
		})
	}
}

func TestStateWithAConditionThatTheRewriteWrites(t *testing.T) {
	p := &project{t: t, dir: t.TempDir()}
	p.write(files{
		"main.tf":          "variable \"in\" {\n  type = list(string)\n}\nresource \"aws_x\" \"y\" {\ncount = length(coalesce(var.in, []))\nname = var.in[count.index]\n}\n",
		"terraform.tfvars": `in = ["web", "api"]`,
	})
	t.Chdir(p.dir)
	p.run(holding("web", "api"), "migrate", "--state", "-", "--diff").want(0, moved("0", "web"))
}
