package shift_test

import (
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	const long = "l = [\n  \"a\",\n«  \"gone\",\n¦»  \"b\",\n]"
	product := func(p, l string) files {
		return root(p+"; "+l, `for_each = { for i, v in setproduct(local.p, local.l) : i => v }; a = each.value`)
	}
	secret := block(`variable "l"`, `sensitive = true; default = ["hunter1", «¦"hunter2", »"hunter3"]`)
	for name, c := range map[string]struct {
		files      files
		want, lack []string
	}{
		"insertion": {
			root(`other = «1¦2»; `+inserted, counted+"; b = local.other"),
			[]string{`adding "n" moves 1 of the 2 instances of r.x`, "main.tf:3:13", `[1] was "b", becomes "n"`, "end of the list", "run this here", "tfsteady migrate r.x --base HEAD\n"},
			nil,
		},
		"removal": {root(long, counted), []string{`removing "gone"`, "main.tf:4:3", `[2] was "b" and is destroyed`}, []string{"end of the list"}},
		"line endings converted": {
			files{"main.tf": overVariable, "terraform.tfvars": "l = [«¦\r»\n\"a\",«¦\r»\n«\"gone\",\n¦»\"b\",«¦\r»\n]"},
			[]string{"terraform.tfvars:3:1"},
			nil,
		},
		"sorted":        {root(`l = sort(["a", «¦"b", »"c"])`, counted), nil, []string{"end of the list"}},
		"first factor":  {product(`p = ["p", «¦"n", »"q"]`, `l = ["a", "b"]`), []string{"end of the list"}, nil},
		"second factor": {product(`p = ["p", "q"]`, inserted), []string{`["1"] was ("p", "b"), becomes ("p", "n")`}, []string{"end of the list"}},
		"environment": {
			files{"tf/main.tf": overVariable, "tf/my envs/prod.tfvars": "token = \"hunter\"\n" + inserted},
			[]string{"(in tf:my envs/prod.tfvars)", "prod.tfvars:2:11", "run this in tf", "--var-file 'my envs/prod.tfvars'"},
			nil,
		},
		"rewrite": {
			root(`l = ["a"]`, `«count = 1¦for_each = toset(local.l)»; a = «local.l[0]¦each.key»`),
			[]string{`r.x[0] is now r.x["a"]`, "main.tf:5:", "from = r.x[0]", `to   = r.x["a"]`},
			nil,
		},
		"numbered from one": {
			root(`l = ["a", "b"]`, `for_each = { for i, v in local.l : i«¦ + 1» => v }; a = each.value`),
			[]string{"this change moves 2"},
			nil,
		},
		"sensitive": {root("l = var.l", counted, secret), []string{"adding an element", "main.tf:10:"}, []string{"hunter"}},
		"sensitive in the child": {
			files{"m/main.tf": root("l = var.l", counted, block(`variable "l"`, "sensitive = true"))["main.tf"], "main.tf": block(`module "m"`, `source = "./m"; l = [«¦"hunter2", »"hunter3"]`)},
			[]string{"adding an element"},
			[]string{"hunter"},
		},
		"sensitive field": {
			root(`l = [«¦{ name = "n", k = sensitive("hunter1") }, »{ name = "a", k = sensitive("hunter2") }]`, counted),
			[]string{`adding "n"`},
			[]string{"hunter"},
		},
		"a field that a child holds sensitive": {
			with(
				root(`l = [«¦{ u = "n", k = "hunter1" }, »{ u = "a", k = "hunter2" }]`, "",
					block(`module "m"`, `source = "./m"; count = length(local.l); u = local.l[count.index].u; k = local.l[count.index].k`)),
				files{"m/main.tf": "variable \"u\" {}\n" + block(`variable "k"`, "sensitive = true") + block(`resource "r" "in"`, "a = [var.u, var.k]")},
			),
			[]string{`adding "n"`},
			[]string{"hunter"},
		},
		"a field named like a secret": {
			root(`l = [«¦{ user = "n", password = "hunter1" }, »{ user = "a", password = "hunter2" }]`, counted),
			[]string{`adding "n"`},
			[]string{"hunter"},
		},
		"a string that sets a password": {root(`l = [«¦"A=b", »"DB_PASSWORD=hunter1"]`, counted), []string{"was (sensitive)"}, []string{"hunter"}},
		"a webhook":                     {root(`l = [«¦"a", »"https://hooks.slack.com/services/hunter1"]`, counted), []string{"was (sensitive)"}, []string{"hunter"}},
		"a string that sets a switch":   {root(`l = [«¦"a", »"mount_token=false"]`, counted), []string{`was "mount_token=false"`}, nil},
		"a list in a data file": {
			with(root(`l = yamldecode(file("l.yaml")).teams`, counted), files{"l.yaml": "teams:\n«¦- name: new\n»- name: old"}),
			[]string{"l.yaml:2:9", "end of the list"},
			nil,
		},
		"a sorted list in a data file": {
			with(root(`l = sort(jsondecode(file("l.json")))`, counted), files{"l.json": `[«¦"new", »"old"]`}),
			nil,
			[]string{"end of the list"},
		},
		"ignored on the block": {
			files{"main.tf": strings.Replace(overVariable, "resource", "«¦# tfsteady:ignore instance-shift  cattle\n»resource", 1), "terraform.tfvars": inserted},
			[]string{"no findings", "1 finding ignored"},
			nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, c.files)
			out := run(t)
			for _, want := range c.want {
				if !strings.Contains(out, want) {
					t.Errorf("the output lacks %q:\n%s", want, out)
				}
			}
			for _, unwanted := range c.lack {
				if !strings.Contains(out, "error[instance-shift]") || strings.Contains(out+run(t, "--format", "json"), unwanted) {
					t.Errorf("want a finding without %q:\n%s", unwanted, out)
				}
			}
		})
	}
}

func TestAReplacementStandsAtItsOwnEdit(t *testing.T) {
	enter(t, files{
		"main.tf":          block(`variable "l"`, "") + block(`resource "aws_sqs_queue" "q"`, `for_each = toset(var.l); name = "${each.key}«¦-x»"`),
		"terraform.tfvars": `l = ["a"«¦, "b"»]`,
	})
	if out := runAll(t, "--format", "compact"); !strings.HasPrefix(out, "main.tf:") || !strings.Contains(out, "changing name replaces") {
		t.Errorf("want the finding at the argument, and not at the list:\n%s", out)
	}
}

func TestAReplacementShowsNoPasswordInText(t *testing.T) {
	for name, content := range map[string]files{
		"a command":     code(resource("aws_s3_bucket", "b", `bucket = "«a¦b» --token=hunter1"`)),
		"a document":    code(resource("aws_s3_bucket", "b", `bucket = jsonencode({ a = "«a¦b» --token=hunter1" })`)),
		"a named value": {"main.tf": resource("aws_s3_bucket", "b", `bucket = file("env.yaml")`), "env.yaml": "- name: API_TOKEN\n  value: hunter«1¦2»\n"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, content)
			if out := runAll(t); !strings.Contains(out, "changing bucket replaces") || strings.Contains(out+runAll(t, "--format", "json"), "hunter") {
				t.Errorf("want a finding without the secret:\n%s", out)
			}
		})
	}
}
