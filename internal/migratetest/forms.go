package migratetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Forms returns n seeded samples of the forms in which the position does more than select
// the element, the count is no length, or the elements cannot be keys. Their names end in
// an ID, as those of a [Sample] do.
func Forms(first, n int) Files {
	files := Files{}
	for seed := first; seed < first+n; seed++ {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
		id := fmt.Sprintf("_%03d", seed)
		files["main"+id+".tf"] = strings.ReplaceAll(g.form(seed), "@", id)
	}
	return files
}

func (g generator) form(seed int) string {
	names := g.names()
	text, list, count := "", entries("%q", "[%s]")(names), "length(local.list@)"
	element, more := g.oneOf("local.list@[count.index]", "element(local.list@, count.index)"), "null"
	switch seed % 5 {
	case 0:
		more = g.oneOf("100 + count.index", `cidrsubnet("10.0.0.0/16", 8, count.index)`, `format("node-%02d", count.index + 1)`)
	case 1:
		more = g.oneOf(`element(["z2", "z1"], count.index)`, `["z2", "z1"][count.index % 2]`)
	case 2:
		number := strconv.Itoa(len(names) - g.IntN(2))
		text = "variable \"n@\" {\n  default = " + number + "\n}\n"
		count = g.oneOf("var.n@", "min(var.n@, length(local.list@))")
	case 3:
		var ids []string
		for i := range names {
			text += fmt.Sprintf("resource \"terraform_data\" \"source%d@\" {}\n", i)
			ids = slices.Insert(ids, g.IntN(i+1), fmt.Sprintf("terraform_data.source%d@.id", i))
		}
		list = "[" + strings.Join(ids, ", ") + "]"
	default:
		text = "resource \"terraform_data\" \"reload@\" {\n  lifecycle {\n    replace_triggered_by = [terraform_data.x@]\n  }\n}\n"
	}
	count = g.oneOf(count, "var.on@ ? "+count+" : 0")
	text += "variable \"on@\" {\n  default = true\n}\nlocals {\n  list@ = " + list + "\n}\n" +
		"resource \"terraform_data\" \"x@\" {\n  count = " + count + "\n  triggers_replace = [" + element + ", " + more + "]\n}\n"
	if g.IntN(2) == 0 {
		text += "resource \"terraform_data\" \"follower@\" {\n  count = " + g.oneOf(count, "length(terraform_data.x@)") +
			"\n  triggers_replace = terraform_data.x@[count.index].id\n}\n"
	}
	return text + "output \"out@\" {\n  value = " + g.oneOf("terraform_data.x@[*].id", "try(terraform_data.x@[1].id, null)", "terraform_data.x@") + "\n}\n"
}

// Addresses returns those of the repeated blocks in [Forms]. No rule reports some of them.
func Addresses(first, n int) []string {
	var all []string
	for seed := first; seed < first+n; seed++ {
		all = append(all, fmt.Sprintf("terraform_data.x_%03d", seed))
	}
	return all
}
