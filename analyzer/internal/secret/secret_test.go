package secret_test

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

type files map[string]string

// load returns the top frame of a module. Git ignores the files whose names start with "ignored".
func load(t *testing.T, tree files) *scope.Frame {
	t.Helper()
	dir := vfs.Resolve(vfs.Disk{}, vfs.Name(t.TempDir()))
	contents := map[string][]byte{}
	for name, src := range tree {
		contents[path.Join(dir, name)] = []byte(strings.ReplaceAll(src, "; ", "\n") + "\n")
	}
	m, err := (&scope.Loader{
		FS: vfs.NewOverlay(vfs.Disk{}, contents), Fence: vfs.Fence{Calls: true, Roots: []string{dir}},
		Ignored: func(name string) bool { return strings.HasPrefix(path.Base(name), "ignored") },
	}).Load(dir)
	if err != nil || m.Partial {
		t.Fatalf("the module does not load: %v\n%s", err, tree["main.tf"])
	}
	return scope.NewFrames(m, nil, nil)[0]
}

const (
	users     = `locals { l = [{ name = "al", x = "NOT-REAL-1" }] }; `
	onlyX     = `[{name = "al", x = (sensitive)}]`
	both      = `[{name = (sensitive), x = (sensitive)}]`
	neither   = `[{name = "al", x = "NOT-REAL-1"}]`
	overUsers = `resource "t" "r" {; for_each = { for u in local.l : u.name => u }; %s; }`
)

func TestWhatFeedsASecret(t *testing.T) {
	each := func(body string) string { return fmt.Sprintf(overUsers, body) }
	for name, c := range map[string]struct{ main, child, want string }{
		"an argument":           {main: `resource "t" "r" {; count = 1; password = local.l[count.index].x; }`, want: onlyX},
		"each.value":            {main: each(`password = each.value.x`), want: onlyX},
		"each.key":              {main: `resource "t" "r" {; for_each = toset(local.l[*].x); token = each.key; }`, want: onlyX},
		"a key of a loop":       {main: `resource "t" "r" {; for_each = { for u in local.l : u.x => u }; token = each.key; }`, want: onlyX},
		"a field":               {main: each(`input = { apiKey = each.value["x"] }`), want: onlyX},
		"a nested block":        {main: each(`login { passphrase = lookup(each.value, "x", null) }`), want: onlyX},
		"a dynamic block":       {main: `resource "t" "r" {; dynamic "u" {; for_each = local.l; content { secret = u.value.x }; }; }`, want: onlyX},
		"a named setting":       {main: each(`env = [{ name = "DB_PASSWORD", value = each.value.x }, { name = "USER", value = each.value.name }]`), want: onlyX},
		"a store":               {main: `resource "aws_ssm_parameter" "r" {; name = local.l[0].name; value = local.l[0].x; }`, want: onlyX},
		"sensitive()":           {main: each(`input = sensitive(each.value.x)`), want: onlyX},
		"a sensitive whole":     {main: each(`input = nonsensitive(sensitive(each.value))`), want: both},
		"a sensitive output":    {main: `output "o" {; value = local.l; sensitive = true; }`, want: onlyX},
		"a function":            {main: each(`password = base64encode(try(each.value.x, ""))`), want: onlyX},
		"a template":            {main: each(`connection_string = "db://${each.value.name}:${each.value.x}@h"`), want: onlyX},
		"a renamed field":       {main: `locals { m = flatten([[for u in local.l : { y = u.x, n = u.name }]]) }; resource "t" "r" { password = element(reverse(local.m), 0).y }`, want: onlyX},
		"a product":             {main: `resource "t" "r" { password = setproduct(["a"], local.l)[0][1].x }`, want: onlyX},
		"a zipped map":          {main: `resource "t" "r" { password = values(zipmap(local.l[*].name, local.l[*].x))[0] }`, want: onlyX},
		"another resource":      {main: `resource "terraform_data" "d" { input = local.l }; resource "t" "r" { password = terraform_data.d.output[0].x }`, want: onlyX},
		"a whole under a name":  {main: each(`credentials = each.value`), want: onlyX},
		"an argument in a call": {`module "c" {; source = "./c"; v = local.l; }`, `variable "v" {}; resource "t" "r" { password = var.v[0].x }`, onlyX},
		"a sensitive variable":  {`module "c" {; source = "./c"; v = local.l; }`, `variable "v" { sensitive = true }`, both},
		"a remote call":         {main: `module "c" {; source = "a/b/c"; master_password = local.l[0].x; }`, want: onlyX},
		"an output of a call":   {`module "c" {; source = "./c"; count = 1; v = local.l; }; resource "t" "r" { token = module.c[0].o }`, `variable "v" {}; output "o" { value = var.v[0].x }`, onlyX},

		"a key that selects one": {main: each(`password = random_password.p[each.value.x].result`), want: neither},
		"a condition":            {main: each(`password = each.value.x == "" ? null : var.p`), want: neither},
		"a length":               {main: each(`token = length(local.l)`), want: neither},
		"the name of a file":     {main: each(`private_key = file(each.value.x)`), want: neither},
		"names of secrets":       {main: each(`secret_name = each.value.x; key = each.value.x; kms_key_id = each.value.x; secrets = [each.value.x]`), want: neither},
		"a reference in Google":  {main: `resource "google_secret_manager_secret_version" "r" { secret = local.l[0].x }`, want: neither},
		"a document":             {main: each(`secret = "${each.value.x}\n${var.a}${var.b}${var.c}${var.password}"`), want: neither},
		"a cycle":                {main: `locals {; a = local.b.x; b = local.a.y; }; resource "t" "r" { password = local.a }`, want: neither},
	} {
		t.Run(name, func(t *testing.T) {
			top := load(t, files{"main.tf": users + c.main + "; locals { ask = local.l }", "c/main.tf": c.child})
			ask := top.Module.Locals["ask"].Expr
			if got := eval.NewRoot(top).Value(ask).Value.String(); got != c.want {
				t.Errorf("it prints as %s, want %s", got, c.want)
			}
			s := secret.New(top)
			if x, name := s.Field(top, ask, "x"), s.Field(top, ask, "name"); x != (c.want != neither) || name != (c.want == both) {
				t.Errorf("Field says x is %v and name is %v, want %s", x, name, c.want)
			}
			if got := s.Redact(`{name = "al", x = "NOT-REAL-1"}`); "["+got+"]" != c.want {
				t.Errorf("its text is redacted to %s, want %s", got, c.want)
			}
		})
	}
}

func TestValuesFromFiles(t *testing.T) {
	const feeds = `; resource "t" "r" { password = local.ask[0].x }`
	const data = `[{"name": "al", "x": "NOT-REAL-1"}]`
	for name, c := range map[string]struct {
		tree     files
		want     string
		isSecret bool
	}{
		"tfvars":           {files{"main.tf": `variable "v" {}; locals { ask = var.v }` + feeds, "a.auto.tfvars": "v = " + data}, onlyX, true},
		"decoded":          {files{"main.tf": `locals { ask = yamldecode(file("d.json")) }` + feeds, "d.json": data}, onlyX, true},
		"a decoded field":  {files{"main.tf": `locals { ask = jsondecode(file("d.json")) }`, "d.json": `{"id": 1, "pwd": 2}`}, `{id = 1, pwd = (sensitive)}`, true},
		"computed from it": {files{"main.tf": `locals {; password = "a"; ask = [upper(local.password), formatlist("%s!", [local.password]), "-${local.password}"]; }`}, `[(sensitive), [(sensitive)], (sensitive)]`, true},
		"ignored tfvars":   {files{"main.tf": `variable "v" {}; locals { ask = [var.v, keys({ (var.v) = 1 }), "b"] }`, "ignored.auto.tfvars": `v = "a"`}, `[(sensitive), [(sensitive)], "b"]`, false},
		"ignored data":     {files{"main.tf": `locals { ask = concat(keys(jsondecode(file("ignored.json"))), ["b"]) }`, "ignored.json": `{"a": 1}`}, `[(sensitive), "b"]`, false},
		"ignored code":     {files{"main.tf": `locals { ask = [local.a, "b"] }`, "ignored.tf": `locals { a = "a" }`}, `[(sensitive), "b"]`, false},
	} {
		t.Run(name, func(t *testing.T) {
			top := load(t, c.tree)
			got := eval.NewRoot(top).Value(top.Module.Locals["ask"].Expr).Value
			if got.String() != c.want || got.Secret() != c.isSecret {
				t.Errorf("got %s, secret %v, want %s, secret %v", got, got.Secret(), c.want, c.isSecret)
			}
		})
	}
}

func TestMarksChangeNoInstanceAndKeysAreRedacted(t *testing.T) {
	top := load(t, files{"main.tf": `locals { l = ["a"] }; resource "t" "r" {; for_each = toset([for p in local.l : upper(p)]); password = each.key; }`})
	root := eval.NewRoot(top)
	x := root.Expand(top.Module.Resource("resource", "t", "r"))
	if !x.Known || len(x.Instances) != 1 || x.Instances[0].Address.String() != `t.r["A"]` {
		t.Fatalf("the instances are %v", x.Instances)
	}
	if got := root.Secrets().Redact(`A t.r["A"] and t.r["b"]`); got != `A t.r[(sensitive)] and t.r["b"]` {
		t.Errorf("got %s", got)
	}
}

func TestBranchingPathsStayLinear(t *testing.T) {
	var main strings.Builder
	main.WriteString(`locals {; l0 = { a = "NOT-REAL-1" }; `)
	for i := range 200 {
		fmt.Fprintf(&main, "l%d = try(local.l%d.a, local.l%[2]d.b, flatten(local.l%[2]d)); ", i+1, i)
	}
	top := load(t, files{"main.tf": main.String() + "password = local.l200; }"})
	if got := secret.New(top).Redact("NOT-REAL-1"); got != "(sensitive)" {
		t.Errorf("got %s", got)
	}
}

func TestCredentialsInURLs(t *testing.T) {
	set := secret.New(load(t, files{"main.tf": ""}))
	for text, want := range map[string]string{
		"postgres://app:hunter2@db/shop":                        "postgres://app:(sensitive)@db/shop",
		"redis://:hunter2@cache":                                "redis://:(sensitive)@cache",
		"git::https://a1b2c3d4e5f6a7b8c9d0e1@example.com/a.git": "git::https://(sensitive)@example.com/a.git",
		"postgres://app:${var.word}@db/shop":                    "",
		"git::ssh://git@example.com:22/a.git":                   "",
		"https://example.com:443/users/ann@example.com":         "",
		"abfss://exports-of-the-last-quarter@account.example":   "",
	} {
		if got := set.Redact(text); got != cmp.Or(want, text) {
			t.Errorf("Redact(%s) = %s", text, got)
		}
	}
}
