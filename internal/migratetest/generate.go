package migratetest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A Sample is one generated configuration. All its names end in its ID, so many can
// share a root and one apply.
type Sample struct {
	ID string
	// Files are the configuration and its inputs. Inserted gives the inputs one more
	// element, and Edited one more and one fewer.
	Files, Inserted, Edited Files
}

// A collection is one kind of thing to repeat a block over. In its texts, @ stands
// for the sample's ID.
type collection struct {
	// typ is the type of var.in@, and input spells a value of it.
	typ   string
	input func(names []string) string
	// list gives the elements by position, and id tells the element E from the others.
	list, id string
}

var collections = []collection{
	{"map(string)", entries(`%q = "v-%[1]s"`, "{%s}"), "keys(var.in@)", "E"},
	{"map(string)", entries(`%q = "v-%[1]s"`, "{%s}"), "values(var.in@)", "E"},
	{"map(object({ host = string }))", entries(`%q = { host = "h-%[1]s" }`, "{%s}"), "values(var.in@)", "E.host"},
	{"set(string)", entries("%q", "[%s]"), "tolist(var.in@)", "E"},
	{"set(string)", entries("%q", "[%s]"), "sort(var.in@)", `"svc-${E}"`},
	{"list(string)", entries("%q", "[%s]"), "var.in@", "E"},
	{"list(string)", entries("%q", "[%s]"), `concat(var.in@, ["extra"])`, `format("%s.internal", E)`},
	{"list(object({ name = string, size = number }))", entries(`{ name = %q, size = 1 }`, "[%s]"), "var.in@", "{ name = E.name, size = E.size }"},
	{"list(object({ bucket = string, region = string }))", entries(`{ bucket = %q, region = "eu" }`, "[%s]"), "var.in@", "[E.bucket, E.region]"},
	{"list(string)", entries("%q", "[%s]"), `setproduct(var.in@, ["z2", "z1"])`, "{ net = E[0], zone = E[1] }"},
	{"set(string)", entries("%q", "[%s]"), `[for p in setproduct(["z2", "z1"], var.in@) : { zone = p[0], net = p[1] }]`, `"${E.zone} ${E.net}"`},
	{
		"map(list(string))", entries(`%q = ["wu", "al"]`, "{%s}"),
		"flatten([for team, members in var.in@ : [for member in members : { team = team, member = member }]])", "[E.team, E.member]",
	},
	{
		"list(object({ name = string, ports = list(number) }))", entries(`{ name = %q, ports = [443, 80] }`, "[%s]"),
		"flatten([for app in var.in@ : [for port in app.ports : { app = app.name, port = port }]])", "{ app = E.app, port = E.port }",
	},
}

func entries(entry, around string) func([]string) string {
	return func(names []string) string {
		all := make([]string, len(names))
		for i, name := range names {
			all[i] = fmt.Sprintf(entry, name)
		}
		return fmt.Sprintf(around, strings.Join(all, ", "))
	}
}

type generator struct {
	*rand.Rand
	collection
	files Files
}

func (g generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

// Generate returns the sample for a seed: an ordinary use of count or of positional
// for_each keys, in a root or in a child that is called twice.
func Generate(seed uint64) Sample {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), files: Files{}}
	g.collection = collections[g.IntN(len(collections))]
	variable := g.oneOf("variable \"in@\" {}\n", "variable \"in@\" {\n  type = "+g.typ+"\n}\n")
	if strings.HasPrefix(g.typ, "set") {
		variable = "variable \"in@\" {\n  type = " + g.typ + "\n}\n"
	}
	variable += "variable \"on@\" {\n  default = true\n}\n"

	if g.IntN(2) == 0 {
		g.files["main@.tf"] = variable + g.module("./leaf@")
	} else {
		g.files["child@/main.tf"] = variable + g.module("../leaf@")
		g.files["main@.tf"] = fmt.Sprintf(`variable "in@" {}
module "a@" {
  source = "./child@"
  in@ = var.in@
}
module "b@" {
  source = "./child@"
  in@ = %s
  on@ = %t
}
output "out@" {
  value = [module.a@.out@, module.b@.out@]
}
`, g.input(g.names()[1:]), g.IntN(4) > 0)
	}

	s := Sample{ID: fmt.Sprintf("_%03d", seed), Files: Files{}}
	for name, text := range g.files {
		s.Files[strings.ReplaceAll(name, "@", s.ID)] = strings.ReplaceAll(text, "@", s.ID)
	}
	names := g.names()
	inputs := func(names []string) Files {
		return Files{"in" + s.ID + ".auto.tfvars": "in" + s.ID + " = " + g.input(names) + "\n"}
	}
	spare, deployed := names[0], names[1:]
	maps.Copy(s.Files, inputs(deployed))
	s.Inserted = inputs(slices.Insert(slices.Clone(deployed), g.IntN(len(deployed)), spare))
	s.Edited = inputs(slices.Insert(slices.Clone(deployed[1:]), g.IntN(len(deployed)), spare))
	return s
}

// names returns from three to six different names.
func (g generator) names() []string {
	names := []string{"web", "api", "db", "Cache", "queue-2", "auth.v1", "mail", "x_ray", "étoile", "zeta", "9lives"}
	g.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names[:3+g.IntN(4)]
}

// module returns the repeated block, perhaps a follower, and an output.
func (g generator) module(leaf string) string {
	text, list := "", g.list
	if strings.Contains(list, "for ") || g.IntN(3) == 0 {
		text, list = "locals {\n  list@ = "+list+"\n}\n", "local.list@"
	}
	counted := g.IntN(3) > 0
	repeat, elem, none := "length("+list+")", g.oneOf(list+"[count.index]", "element("+list+", count.index)"), "0"
	if !counted {
		repeat, elem, none = "{ for i, e in "+list+" : "+g.oneOf("i", "tostring(i)", `"n-${i}"`)+" => e }", "each.value", "{}"
	}
	repeat = g.oneOf(repeat, repeat, "var.on@ ? "+repeat+" : "+none, "!var.on@ ? "+none+" : "+repeat)
	argument := map[bool]string{true: "count", false: "for_each"}[counted]

	address, head := "terraform_data.x@", "resource \"terraform_data\" \"x@\" {\n"
	if g.IntN(4) == 0 {
		address, head = "module.x@", "module \"x@\" {\n  source = \""+leaf+"\"\n"
		g.files["leaf@/main.tf"] = `variable "triggers_replace" {}
resource "terraform_data" "leaf" {
  triggers_replace = var.triggers_replace
}
output "id" {
  value = terraform_data.leaf.id
}
`
	}
	text += head + "  " + argument + " = " + repeat + "\n\n  # What it is.\n  triggers_replace = " + strings.ReplaceAll(g.id, "E", elem) + "\n}\n"

	follower := "for_each = X\n  triggers_replace = " + g.oneOf("each.value.id", "X[each.key].id")
	references := []string{"values(X)[*].id", "{ for k, r in X : k => r.id }", `try(X["0"].id, null)`, "length(X)"}
	if counted {
		follower = "count = " + g.oneOf("length(X)", repeat) + "\n  triggers_replace = " + g.oneOf("X[count.index].id", "element(X.*.id, count.index)")
		references = []string{"X[*].id", "X.*.id", "[for r in X : r.id]", "try(X[0].id, null)", `join(",", X[*].id)`, "length(X)"}
	}
	uses := "output \"out@\" {\n  value = [" + g.oneOf(references...) + ", " + g.oneOf(references...) + "]\n}\n"
	if g.IntN(3) == 0 {
		uses += "resource \"terraform_data\" \"follower@\" {\n  " + follower + "\n}\n"
	}
	return text + strings.ReplaceAll(uses, "X", address)
}

// Batch returns the samples for n seeds from first on, merged into one.
func Batch(first, n int) Sample {
	all := Sample{Files: Files{}, Inserted: Files{}, Edited: Files{}}
	for seed := first; seed < first+n; seed++ {
		s := Generate(uint64(seed))
		maps.Copy(all.Files, s.Files)
		maps.Copy(all.Inserted, s.Inserted)
		maps.Copy(all.Edited, s.Edited)
	}
	return all
}

var (
	sampleID     = regexp.MustCompile(`_\d{3,}`)
	declinedLine = regexp.MustCompile(`(?m)^declined .*$`)
)

// IDOf returns the ID of the sample that an address belongs to.
func IDOf(address string) string { return sampleID.FindString(address) }

// Declined returns the IDs of the samples that the output of migrate declines.
func Declined(output string) map[string]bool {
	ids := map[string]bool{}
	for _, line := range declinedLine.FindAllString(output, -1) {
		for _, id := range sampleID.FindAllString(line, -1) {
			ids[id] = true
		}
	}
	return ids
}
