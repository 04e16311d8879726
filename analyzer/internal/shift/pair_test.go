package shift_test

import "testing"

const (
	counted  = `count = length(local.l); a = local.l[count.index]`
	indexed  = `for_each = { for i, v in local.l : i => v }; a = each.value`
	inserted = `l = ["a", «¦"n", »"b"]`
)

func TestPositions(t *testing.T) {
	check(t, []scenario{
		{"insert", root(inserted, counted), "r.x[1]>r.x[2]"},
		{"remove", root(`l = [«"a", ¦»"b", "c"]`, counted), "r.x[1]>r.x[0] r.x[2]>r.x[1]"},
		{"reorder", root(`l = [«"a", "b"¦"b", "a"», "c"]`, counted), "r.x[0]>r.x[1] r.x[1]>r.x[0]"},
		{"append", root(`l = ["a", "b"«¦, "c"»]`, counted), ""},
		{"drop the last", root(`l = ["a", "b"«, "c"¦»]`, counted), ""},
		{"replace in place", root(`l = ["a", «"b"¦"n"», "c"]`, counted), ""},
		{"one becomes two", root(`l = [«¦"n", »"a"]`, counted), "r.x[0]>r.x[1]"},
		{"key sorts earlier", root(`m = { b = 1«¦, a = 2» }; l = keys(local.m)`, counted), "r.x[0]>r.x[1]"},
		{"reordered set", root(`l = tolist(toset([«"a", "b"¦"b", "a"»]))`, counted), ""},
		{"index key", root(inserted, indexed), "r.x['1']>r.x['2']"},
		{"key holds a position", root(inserted, `for_each = toset([for i, v in local.l : "${v}-${i}"]); a = each.key`), "move r.x['b-1']>r.x['b-2']"},
		{"range key", root(inserted, `for_each = toset([for i in range(length(local.l)) : tostring(i)]); a = local.l[each.key]`), "r.x['1']>r.x['2']"},
		{"named keys", root(inserted, `for_each = toset(local.l); a = each.key`), ""},
		{"named keys swap values", root(`m = { a = «1¦2», b = «2¦1» }`, `for_each = local.m; a = each.value`), ""},
		{"another key with the same value", root(`m = { «a¦n» = 1, b = 2 }`, `for_each = local.m; a = each.value`), ""},
		{"position also feeds a name", root(inserted, counted+`; name = "x-${count.index}"`), "r.x[1]>r.x[2]"},
		{"another argument changes too", root(inserted, `count = length(local.l); a = "«p¦q»-${local.l[count.index]}"`), "r.x[1]>r.x[2]"},
		{"slice", root(inserted, `count = length(local.l); a = slice(local.l, count.index, count.index + 1)`), "r.x[1]>r.x[2]"},
		{"nothing is picked", root(inserted, `count = length(local.l); a = count.index`), ""},
		{"duplicates", root(`l = ["a", «"a", ¦»"b"]`, counted), "r.x[2]>r.x[1]"},
		{"references", root(`l = [«¦r.n.id, »r.a.id]`, counted, `resource "r" "a" {}`+"\n"+`resource "r" "n" {}`), "r.x[0]>r.x[1]"},
		{"separate number", root(inserted+"; n = «2¦3»", `count = local.n; a = element(local.l, count.index)`), "r.x[1]>r.x[2]"},
		{"replicas", root(inserted, `count = 4; a = element(local.l, count.index)`), "notice: the replicas of r.x are spread..."},
		{"replicas counted by another list", root(inserted+`; names = [1, 2, 3, 4, 5]`, `count = length(local.names); a = element(local.l, count.index)`), "notice: the replicas..."},
		{"two for each element", root(inserted, `count = 2 * length(local.l); a = local.l[floor(count.index / 2)]`), "r.x[2]>r.x[4] r.x[3]>r.x[5]"},
		{"more replicas", root(`l = ["a", "b"]`, `count = «3¦5»; a = element(local.l, count.index)`), ""},
		{
			"division and modulo",
			root(`p = ["p", "q"]; l = ["a"«¦, "b"»]`, `count = length(local.p) * length(local.l); `+
				`a = local.p[floor(count.index / length(local.l))]; b = local.l[count.index % length(local.l)]`),
			"r.x[1]>r.x[2]",
		},
	})
}

func TestElementsWithFields(t *testing.T) {
	const parallel = counted + `; b = element(local.other, count.index)`
	check(t, []scenario{
		{"field edited", root(`l = [{ name = "a", p = «1¦3» }, { name = "b", p = 2 }]`, counted), ""},
		{"fields swapped", root(`l = [{ name = "a", z = «"x"¦"y"» }, { name = "b", z = «"y"¦"x"» }]`, counted), ""},
		{"numbers swapped", root(`l = [{ host = "a", p = «1¦2» }, { host = "b", p = «2¦1» }]`, counted), ""},
		{"one of two strings swapped", root(`l = [{ h = "a", z = «"x"¦"y"» }, { h = "b", z = «"y"¦"x"» }]`, counted), ""},
		{"moved and renumbered", root(`l = [«¦{ name = "n", p = 1 }, »{ name = "a", p = «1¦2» }]`, counted), "r.x[0]>r.x[1]"},
		{"a newcomer takes a number", root(`l = [«{ name = "a", p = 1 }¦{ name = "m", p = 2 }, { name = "n", p = 1 }»]`, counted), ""},
		{"ports that slide", root(`l = [{ p = «80¦443», d = "w" }, { p = «443¦8443», d = "t" }, { p = 22, d = "w" }]`, counted), ""},
		{"edited beside one that moves", root(`l = [«¦{ h = "n", z = "v" }, »{ h = "a", z = "«w¦x»" }, { h = "b", z = "y" }]`, counted), "r.x[0]>r.x[1] r.x[1]>r.x[2]"},
		{"all moved and edited", root(`l = [«¦{ h = "n", z = "v" }, »{ h = "a", z = "«w¦x»" }, { h = "b", z = "«y¦z»" }]`, counted), "r.x[0]>r.x[1] r.x[1]>r.x[2]"},
		{
			"moved and edited, or replaced", root(`l = [{ h = "a", z = "u" }, «¦{ h = "n", z = "v" }, »{ h = "b", z = "«w¦x»" }]`, counted),
			"notice: cannot tell whether an element of r.x was moved and edited...",
		},
		{"the plan changes nothing", root(`l = [«¦{ name = "n", p = 1 }, »{ name = "a", p = 1 }]`, counted+".p"), ""},
		{"parallel lists", root(inserted+`; other = [1, «¦9, »2]`, parallel), "r.x[1]>r.x[2]"},
		{"parallel list reordered", root(`l = ["a", "b"]; other = [«"x", "y"¦"y", "x"»]`, parallel), ""},
		{
			"padded list beside a full one",
			root(`l = [«"a", "b"¦"b", "a"»]; other = ["x", "y"]`, `count = length(local.l); z = element(local.other, count.index); a = element(concat(local.l, [""]), count.index)`),
			"r.x[0]>r.x[1] r.x[1]>r.x[0]",
		},
		{
			"values swapped under their keys",
			root(`m = { a = «"x"¦"y"», b = «"y"¦"x"» }; k = keys(local.m)`, `count = length(local.m); v = values(local.m)[count.index]; k = local.k[count.index]`),
			"",
		},
		{
			"the other list of one object swapped",
			root(`c = { hosts = ["a", "b"], zones = [«"x", "y"¦"y", "x"»] }; n = length(local.c.hosts)`, `count = local.n; z = local.c.zones[count.index]; h = local.c.hosts[count.index]`),
			"",
		},
		{"spread list edited", root(`l = ["a", "b", "c"]; other = [«¦"w", »"x", "y"]`, parallel), ""},
		{"spread list kept", root(inserted+`; other = ["x", "y"]`, parallel), "r.x[1]>r.x[2]"},
	})
}

func TestFollowersAndModules(t *testing.T) {
	child := files{"m/main.tf": "variable \"v\" {}\n" + block(`resource "r" "in"`, "a = var.v") +
		block(`resource "r" "next"`, "a = r.in.id") + block(`resource "r" "constant"`, "a = 1") + block(`output "id"`, "value = r.in.id")}
	call := block(`module "m"`, `source = "./m"; count = length(local.l); v = local.l[count.index]`)
	list := files{"m/main.tf": block(`variable "l"`, "type = list(string)") + block(`resource "r" "in"`, "count = length(var.l); a = var.l[count.index]")}
	check(t, []scenario{
		{"follower", root(inserted, counted, block(`resource "r" "f"`, `count = length(r.x); a = r.x[count.index].id`)), "r.x[1]>r.x[2] r.f[1]>r.f[2]"},
		{
			"many followers of a splat", root(`l = concat(range(1000), [«¦"n", »"b"])`, counted, block(`resource "r" "f"`, `count = length(r.x); a = element(r.x[*].id, count.index)`)),
			"r.x[1000]>r.x[1001] r.f[1000]>r.f[1001]",
		},
		{"follower by key", root(inserted, indexed, block(`resource "r" "f"`, `for_each = r.x; a = each.value.id`)), "r.x['1']>r.x['2'] r.f['1']>r.f['2']"},
		{"follower of an append", root(`l = ["a"«¦, "b"»]`, counted, block(`resource "r" "f"`, `count = length(r.x); a = r.x[count.index].id`)), ""},
		{
			"follower of one that moves and one that stays",
			root(inserted, counted, block(`resource "r" "table"`, `count = length(local.l)`),
				block(`resource "r" "f"`, `count = length(local.l); t = r.table[count.index].id; x = element(r.x[*].id, count.index)`)),
			"r.x[1]>r.x[2] r.f[1]>r.f[2]",
		},
		{
			"its own element outweighs one that moves",
			root(inserted+`; own = ["p", "q"«¦, "r"»]`, counted, block(`resource "r" "f"`, `count = length(local.own); o = local.own[count.index]; x = r.x[count.index].id`)),
			"r.x[1]>r.x[2]",
		},
		{"a module that ignores its element", with(root(inserted, "", call), files{"m/main.tf": "variable \"v\" {}\nresource \"r\" \"constant\" {}"}), ""},
		{"a fixed index follows nothing", root(inserted, counted, block(`resource "r" "f"`, `a = r.x[1].id`)), "r.x[1]>r.x[2]"},
		{
			"follower of a data source",
			root(inserted, `count = length(local.l); a = data.d.x[count.index].id`, block(`data "d" "x"`, counted)),
			"r.x[1]>r.x[2]",
		},
		{
			"module instances", with(root(inserted, `count = length(module.m); a = module.m[count.index].id`, call), child),
			"r.x[1]>r.x[2] module.m[1].r.in>module.m[2].r.in module.m[1].r.next>module.m[2].r.next module.m[1].r.constant>module.m[2].r.constant",
		},
		{
			"a module that is passed its position",
			with(
				root(inserted, "", block(`module "m"`, `source = "./m"; count = length(local.l); l = local.l; i = count.index`)),
				files{"m/main.tf": "variable \"l\" {}\nvariable \"i\" {}\n" + block(`resource "r" "in"`, "a = var.l[var.i]")},
			),
			"module.m[1].r.in>module.m[2].r.in",
		},
		{
			"inside each module instance",
			with(root(inserted, "", block(`module "m"`, `source = "./m"; for_each = toset(["p", "q"]); l = local.l`)), list),
			"module.m['p'].r.in[1]>module.m['p'].r.in[2] module.m['q'].r.in[1]>module.m['q'].r.in[2]",
		},
	})
}

func TestRewrites(t *testing.T) {
	const (
		two      = `l = ["a", "b"]`
		rewrite  = `«count = length(local.l)¦for_each = toset(local.l)»; a = «local.l[count.index]¦each.value»`
		switched = `«count = 1¦for_each = toset(["on"])»; a = 1`
	)
	moved := func(from, to string) string { return "«¦" + block("moved", "from = "+from+"; to = "+to) + "»" }
	renamed := func(more ...string) files {
		return root(inserted, "", append(more, block(`resource "r" "«old¦new»"`, counted))...)
	}
	check(t, []scenario{
		{"no moves", root(two, rewrite), "move r.x[0]>r.x['a'] r.x[1]>r.x['b']"},
		{"right moves", root(two, rewrite, moved("r.x[0]", `r.x["a"]`), moved("r.x[1]", `r.x["b"]`)), ""},
		{"one move missing", root(two, rewrite, moved("r.x[0]", `r.x["a"]`)), "move r.x[1]>r.x['b']"},
		{"moves swapped", root(two, rewrite, moved("r.x[0]", `r.x["b"]`), moved("r.x[1]", `r.x["a"]`)), "r.x[0]>r.x['a'] r.x[1]>r.x['b']"},
		{"moves from the new list", root(inserted, rewrite, moved("r.x[0]", `r.x["a"]`), moved("r.x[1]", `r.x["n"]`), moved("r.x[2]", `r.x["b"]`)), "r.x[1]>r.x['b']"},
		{"index keys to names", root(two, `for_each = { for i, v in local.l : «i¦v» => v }; a = each.value`), "move r.x['0']>r.x['a'] r.x['1']>r.x['b']"},
		{"other names", root(two, `for_each = { for v in local.l : "«¦p-»${v}" => v }; a = each.value`), "move r.x['a']>r.x['p-a'] r.x['b']>r.x['p-b']"},
		{"a switch", root(two, switched), "move r.x[0]>r.x['on']"},
		{"a switch with its move", root(two, switched, moved("r.x[0]", `r.x["on"]`)), ""},
		{"count added", root(two, `«¦count = 1»; a = 1`), ""},
		{"renamed with an insertion", renamed(moved("r.old", "r.new")), "r.old[1]>r.new[2]"},
		{
			"moved into a module with an insertion",
			files{
				"main.tf":   "«" + root(`l = ["a"]`, counted)["main.tf"] + "¦" + block(`module "m"`, `source = "./m"; l = ["n", "a"]`) + "»" + moved("r.x", "module.m.r.x"),
				"m/main.tf": overVariable,
			},
			"r.x[0]>module.m.r.x[1]",
		},
		{"renamed with an insertion and no move", renamed(), "move r.old[0]>r.new[0] r.old[1]>r.new[2]"},
	})
}

func TestUnknowns(t *testing.T) {
	const (
		open   = "variable \"open\" {}\n"
		data   = "data \"d\" \"x\" {}\n"
		cannot = "notice: cannot tell whether this change shifts the instances of r.x: they depend on "
	)
	check(t, []scenario{
		{"unrelated variable", root(inserted, counted+"; b = var.open", open), "r.x[1]>r.x[2]"},
		{"inside the elements", root(`l = [for v in [«¦"n", »"a"] : "${var.open}-${v}"]`, counted, open), "r.x[0]>r.x[1]"},
		{"switch without a value", root(inserted, `count = var.open ? length(local.l) : 0; a = local.l[count.index]`, open), "r.x[1]>r.x[2]"},
		{"switch that is off", root(inserted, `count = false ? length(local.l) : 0; a = local.l[count.index]`), ""},
		{"switch from data", root(inserted, `count = data.d.x.on ? length(local.l) : 0; a = local.l[count.index]`, data), "notice: adding ...if they exist..."},
		{"data in front", root(`l = concat(data.d.x.ids, [«¦"n", »"a"])`, counted, data), cannot + "data.d.x..."},
		{"data untouched", root(`l = data.d.x.ids; other = «1¦2»`, counted+"; b = local.other", data), ""},
		{"data with another filter", root(`l = data.d.x.ids`, counted, block(`data "d" "x"`, "filter = «1¦2»")), cannot + "data.d.x..."},
		{"product with data", root(`l = setproduct(data.d.x.ids, ["a"«¦, "n"»])`, indexed, data), cannot + "data.d.x..."},
		{"named keys from data", root(`l = concat(data.d.x.ids, [«¦"n", »"a"])`, `for_each = toset(local.l); a = each.key`, data), ""},
		{"named keys with a position in the value", root(`l = concat(data.d.x.ids, [«¦"n", »"a"])`, `for_each = { for i, v in local.l : v => i }`, data), ""},
		{"a switch that counts", root(`m = merge(data.d.x.m, { a = «1¦2» })`, `for_each = length(data.d.x.ids) > 0 ? { for k, v in local.m : k => v } : {}`, data), ""},
		{"spread over data", root(`l = ["a", "b"]`, counted+"; b = element(data.d.x.ids, count.index)", block(`data "d" "x"`, "filter = «1¦2»")), ""},
		{"a fixed count over data", root(`l = sort(concat(data.d.x.ids, ["«a¦n»"]))`, "count = 2; a = local.l[count.index]", data), cannot + "data.d.x..."},
		{
			"inside a call with an unknown count",
			with(root(inserted, "", data, block(`module "m"`, `source = "./m"; for_each = data.d.x.all; l = local.l`)), files{"m/main.tf": overVariable}),
			"notice: adding ... of module.m.r.x to another address, if they exist, which depends on data.d.x...",
		},
		{"a generated local", root(`l = local.generated; other = «1¦2»`, counted), ""},
		{"a missing file", root(`l = jsondecode(file("absent")); other = «1¦2»`, counted), ""},
		{"count without a value", root(inserted, `count = var.open; a = local.l[count.index]`, open), cannot + "var.open..."},
		{"append without a count", root(`l = ["a"«¦, "b"»]`, `count = var.open; a = local.l[count.index]`, open), ""},
		{"too many", root(inserted, `count = 1000000000; a = element(local.l, count.index)`), "notice: not compared with the base: r.x depends on a value past the limit of 10000 instances..."},
		{"a cycle", root(`l = [«¦1, »r.x[0].id]`, counted), cannot + "...a cycle..."},
		{"a broken file", with(root(inserted, counted), files{"moves.tf": "«¦moved {»"}), "notice: cannot tell ...: moves.tf cannot be read...\nnotice: ..."},
	})
}
