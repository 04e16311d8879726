package rekey_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

func TestHints(t *testing.T) {
	block := func(count, arguments string) string {
		return fmt.Sprintf("resource \"t\" \"x\" {\n  count = %s\n  %s\n}\n", count, arguments)
	}
	over := func(name, argument string) string {
		return fmt.Sprintf("variable %q { type = list(string) }\n", name) + block("length(var."+name+")", argument+" = var."+name+"[count.index]")
	}
	const (
		provider = "provider \"t\" {}\n"
		usage    = "module \"m\" {\n  source = \"acme/m/aws\"\n}\n"
		apart    = "variable \"n\" { default = 2 }\nvariable \"l\" { type = list(string) }\n"
	)
	for name, c := range map[string]struct {
		code, readme string
		// beside names another file of the module.
		beside string
		// hint holds texts that it must have, and after ! must not.
		hint      []string
		suggested bool
	}{
		"ids by their variable":  {code: over("subnet_ids", "in"), hint: []string{"only after apply", "tfsteady migrate"}},
		"ids by their argument":  {code: over("subnets", "subnet_id"), hint: []string{"only after apply"}},
		"ids of a root":          {code: over("subnet_ids", "subnet_id") + provider, hint: []string{"--state", "!breaking"}, suggested: true},
		"ids that exist already": {code: over("account_ids", "target_id"), suggested: true},
		"ids that one chooses":   {code: over("projects", "project_id"), suggested: true},
		"no ids":                 {code: over("grids", "grid"), hint: []string{"in a published module", "migrate module.NAME.t.x --state"}, suggested: true},
		"published":              {code: over("l", "name"), readme: usage, hint: []string{"this is a breaking change: each caller must", "!migrate"}, suggested: true},
		"published, no key":      {code: "variable \"l\" { type = list(list(string)) }\n" + block("length(var.l)", "in = var.l[count.index]"), readme: usage, hint: []string{"no field", "!migrate"}},
		"published, no rewrite":  {code: over("l", "policy"), readme: usage, hint: []string{"whole document", "breaking change"}},
		"own list": {
			code: "variable \"v\" {}\nlocals { l = [\"a\", \"b\"] }\n" + block("length(local.l)", "name = local.l[count.index]"),
			hint: []string{"the moved blocks go in this module", "!breaking"}, suggested: true,
		},
		"no branch": {
			code: "locals { l = [\"a\", \"b\"] }\n" + block("length(local.l)", "name = local.l[count.index]"), hint: []string{"--base BRANCH"}, suggested: true,
		},
		"examples": {
			code: over("l", "name"), beside: "examples/basic/README.md", hint: []string{"this is a breaking change: each caller must", "!migrate"}, suggested: true,
		},
		"references": {
			code: over("l", "name") + "output \"ids\" { value = t.x[*].id }\n", hint: []string{"change output.ids along with it"}, suggested: true,
		},
		"sensitive switch": {
			code: "variable \"token\" { sensitive = true }\nlocals { l = [\"a\", \"b\"] }\n" + block(`var.token != "" ? length(local.l) : 0`, "name = local.l[count.index]"),
			hint: []string{"depends on a sensitive value"},
		},
		"once keyed":            {code: over("l", "name") + "moved {\n  from = t.x[\"a\"]\n  to = t.x[0]\n}\n", hint: []string{"starts at a key of t.x"}},
		"count apart":           {code: apart + block("var.n", "name = sort(var.l)[count.index]"), hint: []string{"given apart"}},
		"count apart in a root": {code: apart + provider + block("var.n", "name = sort(var.l)[count.index]"), hint: []string{"slice(sort(var.l), 0, var.n)", "!migrate"}, suggested: true},
		"untyped objects":       {code: "variable \"l\" {}\n" + block("length(var.l)", "settings = var.l[count.index]"), hint: []string{"nothing here shows"}},
		"untyped nested lists": {
			code: "variable \"teams\" { default = [] }\nlocals {\n  l = flatten([for t in var.teams : [for m in t.members : { team = t.name, user = m.name }]])\n}\n" +
				block("length(local.l)", "name = local.l[count.index].user"),
			hint: []string{`"${item.team}/${item.user}" => item`}, suggested: true,
		},
		"filtered input": {
			code: "variable \"on\" { type = list(string) }\nlocals {\n  l = [for api in [\"a\", \"b\"] : api if contains(var.on, api)]\n}\n" +
				block("length(local.l)", "name = local.l[count.index]"),
			hint: []string{"item => item"}, suggested: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			found := check(t, files{"main.tf": c.code, "README.md": c.readme, cmp.Or(c.beside, "LICENSE"): ""}, "")
			if len(found) != 1 {
				t.Fatalf("got %d findings, want 1", len(found))
			}
			f := found[0]
			wrong := (f.Suggestion != nil) != c.suggested
			for _, text := range c.hint {
				text, absent := strings.CutPrefix(text, "!")
				wrong = wrong || strings.Contains(f.Hint, text) == absent
			}
			if wrong {
				t.Errorf("suggestion %v, with the hint:\n%s", f.Suggestion != nil, f.Hint)
			}
		})
	}
}

// Blocks that do not refer to each other get their suggestions in a module of any size, up to the limit.
func TestSuggestionsForManyBlocks(t *testing.T) {
	const n, limit = 1010, 1000
	code := []string{"variable \"l\" { type = list(string) }"}
	for i := range n {
		code = append(code, fmt.Sprintf("resource \"t\" \"x%d\" {\n  count = length(var.l)\n  name  = var.l[count.index]\n}", i))
	}
	suggested := 0
	for _, f := range check(t, files{"main.tf": strings.Join(code, "\n")}, "") {
		if f.Suggestion != nil {
			suggested++
		} else if !strings.Contains(f.Hint, "past the limit") {
			t.Errorf("the hint does not name the limit:\n%s", f.Hint)
		}
	}
	if suggested != limit {
		t.Errorf("%d of %d blocks have a suggestion", suggested, n)
	}
}

// What a stage picks may say which elements there are, but no setting of it may be in a key.
func TestKeyHoldsNoSettingOfAStage(t *testing.T) {
	const (
		all     = `{ dev = { prefix = "d", zones = ["a"], users = ["u", "v"], apps = { p = { name = "q" }, r = { name = "s" } } } }`
		spliced = `[for id in ["u", "v"] : "${local.cfg.prefix}-${id}"]`
		picked  = "local.all[var.stage]"
	)
	for _, c := range []struct {
		cfg, list string
		varies    bool
	}{
		{picked, spliced, true},
		{"lookup(local.all, var.stage, {})", spliced, true},
		{`merge({ prefix = "none" }, try(local.all[var.stage], {}))`, spliced, true},
		{`var.stage == "dev" ? local.all.dev : null`, spliced, true},
		{"{ for k, v in local.all[var.stage] : k => v }", spliced, true},
		{`yamldecode(file("${var.stage}.yaml"))`, spliced, true},
		{picked, `formatlist("%s-%s", lookup(local.cfg, "prefix"), ["u", "v"])`, true},
		{picked, `[for id in local.cfg.users : "${local.cfg.zones[0]}-${id}"]`, true},
		{picked, "local.cfg.users", false},
		{picked, `[for id in local.cfg.users : "${id}-admin"]`, false},
		{picked, "[for i in range(length(local.cfg.users)) : local.cfg.users[i]]", false},
		{picked, `[for app in local.cfg.apps : lookup(app, "name")]`, false},
		{picked, "values(local.cfg.apps)[*].name", false},
		{`yamldecode(file("${var.stage}.yaml"))`, "local.cfg.users", false},
		{"local.all.dev", spliced, false},
	} {
		found := check(t, files{"terraform.tfvars": `stage = "dev"`, "dev.yaml": "{prefix: d, users: [u, v]}", "main.tf": fmt.Sprintf(`variable "stage" {}
locals {
  all = %s
  cfg = %s
  l   = %s
}
resource "t" "x" {
  count = length(local.l)
  name  = local.l[count.index]
}`, all, c.cfg, c.list)}, "")
		if len(found) != 1 {
			t.Errorf("%v: got %d findings, want 1", c, len(found))
		} else if f := found[0]; strings.Contains(f.Hint, "would hold the value of var.stage") != c.varies || (f.Suggestion == nil) != c.varies {
			t.Errorf("%v:\n%s", c, f.Hint)
		}
	}
}

// A default is a sample: a suggestion must be right for other values, or say how it fails.
func TestSuggestionDoesNotRestOnDefaults(t *testing.T) {
	const (
		lists   = "variable \"a\" { default = [\"p\", \"q\"] }\nvariable \"b\" { default = [\"p\", \"q\"] }\n"
		maps    = "variable \"a\" { default = { p = 1, q = 2 } }\nvariable \"b\" { default = { p = 3, q = 4 } }\n"
		objects = "variable \"a\" { type = list(object({ name = string, port = number })) }\n"
		twice   = `a = [{ name = "x", port = 1 }, { name = "x", port = 2 }]`
	)
	block := func(name, input string) string {
		return fmt.Sprintf("resource \"terraform_data\" %q {\n  count = length(var.a)\n  input = %s\n}\n", name, input)
	}
	element := block("x", "var.a[count.index]")
	over := func(list string) string {
		return `variable "stage" { default = "dev" }
variable "more" { default = [] }
resource "terraform_data" "one" { input = "w" }
resource "terraform_data" "many" { for_each = toset(var.more) }
locals { l = ` + list + " }\n" + strings.ReplaceAll(element, "var.a", "local.l")
	}
	for name, c := range map[string]struct {
		files     files
		hint      string
		suggested bool
	}{
		"equal lengths": {files{"main.tf": lists + block("x", "var.b[count.index]")}, "in slice(var.b, 0, length(var.a)) :", true},
		"equal keys": {
			files{"main.tf": maps + block("x", "[keys(var.a)[count.index], values(var.b)[count.index]]")}, "values(var.b)[local.a_slots[each.key]]", true,
		},
		"equal orders": {
			files{"main.tf": lists + element + block("y", "[sort(var.a)[count.index], terraform_data.x[count.index].id]")}, "no rewrite is offered", false,
		},
		"second list": {files{"main.tf": lists + block("x", "[var.a[count.index], var.b[count.index]]")}, "var.b[local.a_slots[each.key]]", true},
		"second list that may end": {
			files{"main.tf": lists + block("x", `[var.a[count.index], try(var.b[count.index], "")]`)}, `try(var.b[local.a_slots[each.key]], "")`, true,
		},
		"padding": {
			files{"main.tf": lists + strings.Replace(block("x", `element(concat(var.a, [""]), count.index)`), "length(var.a)", "max(length(var.a), 1)", 1)}, "is not the length", false,
		},
		"set of any type": {
			files{"main.tf": "variable \"a\" { type = set(any) }\n" + block("x", "tolist(var.a)[count.index]")}, "item => item", true,
		},
		"other stage": {files{"main.tf": over(`{ dev = ["u", "v"], prod = ["u", "u"] }[var.stage]`)}, `since for "prod", in local.l, the elements`, false},
		"fit stages":  {files{"main.tf": over(`{ dev = ["u", "v"], prod = ["u"] }[var.stage]`)}, "item => item", true},
		"id behind a switch": {
			files{"main.tf": over(`concat(["u", "v"], var.stage == "prod" ? [terraform_data.one.id] : [])`)}, "with other inputs, an element of local.l depends on an attribute", false,
		},
		"ids of no instance":   {files{"main.tf": over(`concat(["u", "v"], [for x in terraform_data.many : x.id])`)}, "with other inputs", false},
		"name behind a switch": {files{"main.tf": over(`concat(["u", "v"], length(terraform_data.many) > 0 ? ["w"] : [])`)}, "item => item", true},
		"unseen keys":          {files{"main.tf": objects + element}, "fails unless the keys are unique and known before apply", true},
		"var file":             {files{"main.tf": objects + element, "prod.tfvars": twice}, "since with prod.tfvars, in var.a", false},
		"var folder":           {files{"main.tf": objects + element, "env/prod.tfvars": twice}, "since with env/prod.tfvars, in var.a", false},
		"other module": {
			files{"main.tf": objects + element, "other/prod.tfvars": twice, "other/main.tf": objects}, "item.name => item", true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			found := check(t, c.files, "")
			if len(found) == 0 {
				t.Fatal("no finding")
			}
			for _, f := range found {
				if (f.Suggestion != nil) != c.suggested || !strings.Contains(f.Hint, c.hint) {
					t.Errorf("suggestion %v, with the hint:\n%s", f.Suggestion, f.Hint)
				}
			}
		})
	}
}

// The key of a called module must suit what each caller passes.
func TestSuggestionSuitsTheCallers(t *testing.T) {
	const (
		objects = "list(object({ name = string, port = number }))"
		backend = "terraform {\n  backend \"s3\" {}\n}\nresource \"t\" \"web\" {}\nresource \"t\" \"db\" {}\n"
	)
	for name, c := range map[string]struct {
		ty        string
		arguments []string
		// hint must hold one text, and the callers the other once the suggestion is applied.
		hint, callers string
	}{
		"plain":             {"list(string)", []string{`["p", "q"]`}, "migrate module.m0.t.x --base BRANCH", `["p", "q"]`},
		"not known":         {"list(string)", []string{`split(",", terraform.workspace)`}, "migrate module.m0.t.x --state STATE.json", "split("},
		"repeats":           {"list(string)", []string{`["p", "q"]`, `["p", "p"]`}, "with the arguments of module.m1, in var.l, the elements", ""},
		"namesakes":         {objects, []string{`[{ name = "p", port = 1 }, { name = "p", port = 2 }]`}, `"${item.name}/${item.port}" => item`, "port = 2"},
		"untyped objects":   {"any", []string{`[{ name = "p" }, { name = "q" }]`}, "item.name => item", `name = "q"`},
		"ids":               {"list(string)", []string{"[t.web.id]", "[t.web.id, t.db.id]", "[t.db.id]"}, "make var.l a map", "db  = t.db.id"},
		"ids when it is on": {"list(string)", []string{"[for x in [t.db] : x.id]\n  count = 0 == 1 ? 1 : 0"}, "unknown until apply", ""},
		"sensitive":         {"list(string)", []string{`["p"]`, `sensitive([])`}, "depends on a sensitive value", ""},
		"ids in no list":    {"list(string)", []string{"[t.web.id]", "[for x in [t.db] : x.id]"}, "unknown until apply", ""},
	} {
		t.Run(name, func(t *testing.T) {
			content := files{"m/main.tf": "variable \"l\" { type = " + c.ty + " }\nresource \"t\" \"x\" {\n  count = length(var.l)\n  in = var.l[count.index]\n}\n"}
			for i, argument := range c.arguments {
				root := fmt.Sprintf("root%d/main.tf", i/2)
				content[root] = cmp.Or(content[root], backend) + fmt.Sprintf("module \"m%d\" {\n  source = \"../m\"\n  l = %s\n}\n", i, argument)
			}
			found := check(t, content, "")
			if len(found) != 1 {
				t.Fatalf("got %d findings, want 1", len(found))
			}
			f := found[0]
			if (f.Suggestion != nil) != (c.callers != "") || !strings.Contains(f.Hint, c.hint) {
				t.Fatalf("suggestion %v, with the hint:\n%s", f.Suggestion, f.Hint)
			}
			if f.Suggestion == nil {
				return
			}
			now := suggested(t, content, f)
			if roots := now["root0/main.tf"] + now["root1/main.tf"]; !strings.Contains(roots, c.callers) || strings.Contains(roots, "[t.") {
				t.Errorf("the callers are:\n%s", roots)
			}
			if left := check(t, now, ""); len(left) > 0 {
				t.Errorf("the suggestion leaves: %s", left[0].Message)
			}
		})
	}
}
