//go:build tools

package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A shiftItem is one element of a generated collection. Its name identifies it.
type shiftItem struct {
	name, zone string
	port       int
}

// A shiftShape is one way to make instances from a collection, which is local.c.
// Every resource records in input.who which element it stands for.
type shiftShape struct {
	name string
	// typ is the collection's type, and literal writes it as JSON, which is HCL too.
	typ     string
	literal func([]shiftItem) string
	blocks  string
}

func joinItems(items []shiftItem, brackets string, one func(shiftItem) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = one(item)
	}
	return brackets[:1] + "\n" + strings.Join(parts, ",\n") + "\n" + brackets[1:]
}

func nameList(items []shiftItem) string {
	return joinItems(items, "[]", func(i shiftItem) string { return `"` + i.name + `"` })
}

func objectList(field string) func([]shiftItem) string {
	return func(items []shiftItem) string {
		return joinItems(items, "[]", func(i shiftItem) string {
			return fmt.Sprintf(`{%q: %q, "zone": %q, "port": %d}`, field, i.name, i.zone, i.port)
		})
	}
}

func portMap(items []shiftItem) string {
	return joinItems(items, "{}", func(i shiftItem) string { return fmt.Sprintf("%q: %d", i.name, i.port) })
}

func parallelLists(items []shiftItem) string {
	ports := joinItems(items, "[]", func(i shiftItem) string { return fmt.Sprint(i.port) })
	return `{"hosts": ` + nameList(items) + `, "ports": ` + ports + "}"
}

func shiftResource(name, repeat, who, more string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n%s\ninput = { who = %s, more = %s }\n}\n", name, repeat, who, more)
}

func shiftShapes() []shiftShape {
	const (
		strs    = "list(string)"
		count   = "count = length(local.c)"
		picked  = "local.c[count.index]"
		indexed = "for_each = { for i, v in local.c : i => v }"
		product = "locals { p = setproduct([\"n1\", \"n2\"], local.c) }\n"
	)
	x := func(repeat, who, more string) string { return shiftResource("x", repeat, who, more) }
	call := func(repeat, who string) string {
		return "module \"in\" {\nsource = \"../inner\"\n" + repeat + "\nwho = " + who + "\n}\n"
	}
	return []shiftShape{
		{"count", strs, nameList, x(count, picked, "0")},
		{"element", strs, nameList, x("count = true ? length(local.c) : 0", "upper(element(local.c, count.index))", `"rule-${count.index}"`)},
		{"set", "set(string)", nameList, x(count, "tolist(local.c)[count.index]", "0")},
		{"sorted", strs, nameList, x(count, "reverse(sort(local.c))[count.index]", "0")},
		{"split", strs, nameList, x(count, `split(",", join(",", local.c))[count.index]`, "0")},
		{"concat", strs, nameList, "locals { all = concat(local.c, [\"last\"]) }\n" + x("count = length(local.all)", "local.all[count.index]", "0")},
		{"spread", strs, nameList, x(count, picked, `element(["z1", "z2"], count.index)`)},
		{"keys", "map(number)", portMap, x(count, "keys(local.c)[count.index]", "values(local.c)[count.index]")},
		{"lookup", "map(number)", portMap, x(count, "element(keys(local.c), count.index)", "lookup(local.c, element(keys(local.c), count.index))")},
		{"objects", "any", objectList("name"), x(count, picked+".name", picked)},
		{
			"typed objects", "list(object({ host = string, port = number, ttl = optional(number, 5) }))", objectList("host"),
			x(count, picked+".host", picked+".port"),
		},
		{"set of objects", "set(object({ name = string, port = number }))", objectList("name"), x(count, "tolist(local.c)[count.index].name", "tolist(local.c)[count.index].port")},
		{"parallel", "any", parallelLists, x("count = length(local.c.hosts)", "local.c.hosts[count.index]", "local.c.ports[count.index]")},
		{"index key", "any", objectList("host"), x(indexed, "each.value.host", "each.value")},
		{"key with a position", strs, nameList, x(`for_each = { for i, v in local.c : format("%s-%02d", v, i + 1) => v }`, "each.value", "each.key")},
		{"zipmap", strs, nameList, x("for_each = zipmap(range(length(local.c)), local.c)", "each.value", "0")},
		{"index as value", strs, nameList, x("for_each = { for i, v in local.c : v => i }", "each.key", "each.value")},
		{"named keys", "any", objectList("name"), x("for_each = { for v in local.c : v.name => v }", "each.key", "each.value.port")},
		{"counted product", strs, nameList, product + x("count = length(local.p)", `"${local.p[count.index][0]}/${local.p[count.index][1]}"`, "0")},
		{"indexed product", "any", objectList("name"), product + x("for_each = { for i, v in local.p : i => v }", `"${each.value[0]}/${each.value[1].name}"`, "each.value[1].port")},
		{"modulo", strs, nameList, x("count = 2 * length(local.c)", `"${local.c[floor(count.index / 2)]}/${element(["n1", "n2"], count.index)}"`, "0")},
		{
			"flatten", "any", objectList("name"),
			`locals { f = flatten([for n in ["n1", "n2"] : [for i, v in local.c : { key = "${n}.${i}", net = n, item = v }]]) }` + "\n" +
				x("for_each = { for v in local.f : v.key => v }", `"${each.value.net}/${each.value.item.name}"`, "each.value.item.port"),
		},
		{
			"followers", "any", objectList("name"), x(count, picked+".name", picked+".port") +
				shiftResource("y", "count = length(terraform_data.x)", "terraform_data.x[count.index].input.who", "0") +
				shiftResource("z", count, "element(terraform_data.y[*].input.who, count.index)", "0"),
		},
		{"keyed follower", strs, nameList, x(indexed, "each.value", "0") + shiftResource("y", "for_each = terraform_data.x", "each.value.input.who", "0")},
		{"counted module", strs, nameList, call(count, picked)},
		{"indexed module", "any", objectList("name"), call(indexed, "each.value.name")},
	}
}

var innerModule = "variable \"who\" {}\n" + shiftResource("one", "", "var.who", "0") +
	shiftResource("two", "count = 2", `"${terraform_data.one.input.who}/${count.index}"`, "0")

// A shiftCase is one generated module, called by its name, before and after an edit.
type shiftCase struct {
	name, about string
	sides       [2]files
	// values is what the root's tfvars file says on each side.
	values [2]string
}

type shiftGenerator struct {
	*rand.Rand
	serial int
}

func (g *shiftGenerator) item() shiftItem {
	g.serial++
	return shiftItem{fmt.Sprintf("%c%d", 'a'+g.IntN(26), g.serial), fmt.Sprint("zone", g.IntN(3)), 80 + g.IntN(6)}
}

func (g *shiftGenerator) edit(items []shiftItem) ([]shiftItem, string) {
	items = slices.Clone(items)
	i, j := g.IntN(len(items)), g.IntN(len(items))
	switch g.IntN(8) {
	case 0, 1:
		return slices.Insert(items, i, g.item()), "insert"
	case 2:
		return slices.Delete(items, i, i+1), "remove"
	case 3:
		items[i], items[j] = items[j], items[i]
		return items, "swap"
	case 4:
		return append(items, g.item()), "append"
	case 5:
		items[i].port, items[j].zone = 80+g.IntN(9), "other"
		return items, "edit fields"
	case 6:
		items[i].port, items[j].port = items[j].port, items[i].port
		return items, "swap fields"
	default:
		items[i] = g.item()
		return items, "replace"
	}
}

func (g *shiftGenerator) generate(n int) shiftCase {
	shapes := shiftShapes()
	rewrite := n%(len(shapes)+3) >= len(shapes)
	shape := shapes[0]
	if !rewrite {
		shape = shapes[n%(len(shapes)+3)]
	}
	var items [2][]shiftItem
	for range 3 + g.IntN(3) {
		items[0] = append(items[0], g.item())
	}
	c := shiftCase{name: fmt.Sprint("c", n), about: shape.name}
	items[1] = items[0]
	for range 1 + g.IntN(2) {
		var what string
		items[1], what = g.edit(items[1])
		c.about += ", " + what
	}
	blocks := [2]string{shape.blocks, shape.blocks}
	if rewrite {
		blocks[1], c.about = g.rewrite(items), c.about+", rewritten"
	}
	source := g.IntN(5)
	for side := range c.sides {
		c.sides[side], c.values[side] = c.layOut(source, shape.typ, shape.literal(items[side]), blocks[side])
	}
	return c
}

// rewrite turns the first shape into for_each, with moves that may be missing or be
// made from the wrong side's list.
func (g *shiftGenerator) rewrite(items [2][]shiftItem) string {
	text := shiftResource("x", "for_each = toset(local.c)", "each.key", "0")
	for i, item := range items[g.IntN(2)] {
		if g.IntN(6) > 0 {
			text += fmt.Sprintf("moved {\nfrom = terraform_data.x[%d]\nto = terraform_data.x[%q]\n}\n", i, item.name)
		}
	}
	return text
}

// layOut writes one side, with the collection in one of the places that people keep it.
func (c shiftCase) layOut(source int, typ, literal, blocks string) (content files, values string) {
	content = files{}
	argument, fallback, rootVariable := literal, "", ""
	switch source {
	case 0:
		argument, values, rootVariable = "var."+c.name, c.name+" = "+literal+"\n", "variable \""+c.name+"\" {}\n"
	case 1:
		argument, fallback = "null", "default = "+literal+"\nnullable = false\n"
	case 2:
		argument, content["data/"+c.name+".json"] = `jsondecode(file("${path.module}/data/`+c.name+`.json"))`, literal
	case 3:
		argument, content["data/"+c.name+".yaml"] = `yamldecode(file("data/`+c.name+`.yaml"))`, literal
	}
	content[c.name+".tf"] = fmt.Sprintf("%smodule %q {\nsource = \"./%[2]s\"\nc = %s\n}\n", rootVariable, c.name, argument)
	content[c.name+"/main.tf"] = "variable \"c\" {\ntype = " + typ + "\n" + fallback + "}\nlocals { c = var.c }\n" + blocks
	return content, values
}
