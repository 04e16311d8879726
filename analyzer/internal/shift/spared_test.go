package shift_test

import (
	"strings"
	"testing"
)

// Each edit lies outside the block of the object that it replaces.
func TestEditsReachBlocksWhoseTextStays(t *testing.T) {
	const replaced, inside = "±t.x\nnote forced-replacement", "±module.m.t.x\nnote forced-replacement"
	x := func(expr string) string { return object("x", "triggers_replace = "+expr) }
	m := func(body string) string { return block(`module "m"`, `source = "./m"; `+body) }
	judge(t, []scenario{
		{"a type alone", files{"main.tf": x("jsonencode(local.v)") + block("locals", `v = «1¦"1"»`)}, replaced},
		{"a variable's type", files{"main.tf": x("jsonencode(var.v)") + block(`variable "v"`, "type = «number¦string»; default = 1")}, replaced},
		{"an override file", files{"main.tf": x("1"), "override.tf": "«¦" + x("2") + "»"}, replaced},
		{"an argument that is dropped", files{"main.tf": m("«v = 2¦»"), "m/main.tf": x("var.v") + block(`variable "v"`, "default = 1")}, inside},
		{"an output", files{"main.tf": x("module.m.o") + m(""), "m/main.tf": block(`output "o"`, "value = «1¦2»")}, replaced},
		{
			"an output under a key",
			files{"main.tf": x(`module.m["k"].o`) + m(`for_each = toset(["k"])`), "m/main.tf": block(`output "o"`, "value = «1¦2»")}, replaced,
		},
		{
			"or under a computed one",
			files{"main.tf": x(`module.m[lower("K")].o`) + m(`for_each = toset(["k"])`), "m/main.tf": block(`output "o"`, "value = «1¦2»")}, replaced,
		},
		{
			"each of a call",
			files{"main.tf": block(`module "m"`, `source = "./m"; for_each = { k = «1¦2» }; v = each.value`), "m/main.tf": x("var.v") + `variable "v" {}`},
			"±module.m['k'].t.x\nnote forced-replacement",
		},
		{"the path of a module", files{"main.tf": block(`module "m"`, `source = "./«a¦b»"`), "a/main.tf": x("path.module"), "b/main.tf": x("path.module")}, inside},
		{"code that is read as a file", files{"main.tf": x(`filemd5("${path.module}/v.tf")`), "v.tf": "# «1¦2»"}, replaced},
		{"or decoded", files{"main.tf": x(`jsondecode(file(lower("v.tfvars.json")))`), "v.tfvars.json": `{"v": «1¦2»}`}, replaced},
		{"code that is listed", files{"main.tf": x(`fileset(".", "*")`), "v.tf": "«¦# new»"}, replaced},
		{"a file that a template reads", files{"main.tf": x(`templatefile("t.tpl", {})`), "t.tpl": `${file("v.txt")}`, "v.txt": "«1¦2»"}, replaced},
		{
			"a trigger in JSON",
			files{"main.tf": object("y", "input = «1¦2»"), "x.tf.json": `{"resource": {"terraform_data": {"x": {"lifecycle": {"replace_triggered_by": ["terraform_data.y"]}}}}}`},
			replaced,
		},
		{
			"an object that stays is not taken for a new one",
			files{"main.tf": object("y", "") + object("x", "triggers_replace = terraform_data.y.id; input = «1¦2»")}, "",
		},
	})
}

func TestWhatAnEditCannotReachIsNotEvaluated(t *testing.T) {
	enter(t, files{"main.tf": object("past_the_limit", "count = 20000") + object("x", "triggers_replace = «1¦2»")})
	if got := runAll(t); strings.Contains(got, "limit of") || !strings.Contains(got, "replaces terraform_data.x") {
		t.Error(got)
	}
}
