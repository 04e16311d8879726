package migratetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// A Family is seeded samples of forms that need the same evidence, and so can share a repository.
// Their names end in an ID, as those of a [Sample] do.
type Family struct {
	Name  string
	Files Files
	// Dirs are where it is applied. Migrate runs in the first, with Args.
	Dirs, Args []string
	// Base and State say which evidence serves.
	Base, State bool
	// Unseen is a tfvars file that is applied and that migrate is not told of.
	Unseen string
}

// Families returns each family with n samples. No rule reports some of them, so Args names them all.
func Families(n int) []Family {
	here := []string{"."}
	all := []Family{
		{Name: "positions", Dirs: here, Args: []string{"--assume-defaults"}, Base: true, State: true},
		{Name: "switches", Dirs: here, Base: true},
		{Name: "state", Dirs: here, State: true},
		{Name: "roots", Dirs: []string{"prod", "dev"}, Base: true},
		{Name: "units", Dirs: []string{"prod", "dev"}, Base: true},
	}
	forms := []func(sample) string{sample.position, sample.switched, sample.fromState, sample.inRoots, sample.inUnits}
	for i := range all {
		f := &all[i]
		f.Files = Files{".gitignore": ".terraform*\n.terragrunt-cache\n*.tfstate*\n"}
		for seed := range n {
			s := sample{generator{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(1+i)))}, f, seed}
			f.Args = append(f.Args, s.named(forms[i](s)+"terraform_data.x@"))
		}
	}
	return all
}

// A sample adds to a family. Each form returns the calls that lead to its block. In all texts, @
// stands for the sample's ID.
type sample struct {
	generator
	family *Family
	seed   int
}

func (s sample) named(text string) string {
	return strings.ReplaceAll(text, "@", fmt.Sprintf("_%03d", s.seed))
}

func (s sample) add(name, text string) { s.family.Files[s.named(name)] += s.named(text) }

var listOf = entries("%q", "[%s]")

// block returns the repeated block, perhaps a follower, and an output.
func (s sample) block(count, list, more string) string {
	element := s.oneOf(list+"[count.index]", "element("+list+", count.index)")
	text := "resource \"terraform_data\" \"x@\" {\n  count = " + count + "\n  triggers_replace = [" + element + ", " + more + "]\n}\n"
	if s.IntN(2) == 0 {
		text += "resource \"terraform_data\" \"follower@\" {\n  count = " + s.oneOf(count, "length(terraform_data.x@)") +
			"\n  triggers_replace = terraform_data.x@[count.index].id\n}\n"
	}
	return text + "output \"out@\" {\n  value = " + s.oneOf("terraform_data.x@[*].id", "try(terraform_data.x@[1].id, null)", "[for x in terraform_data.x@ : x.id]") + "\n}\n"
}

// ids returns some resources, and a list of their ids in any order.
func (s sample) ids(prefix string) (blocks, list string) {
	var ids []string
	for i := range 2 + s.IntN(3) {
		blocks += fmt.Sprintf("resource \"terraform_data\" \"%s%d@\" {}\n", prefix, i)
		ids = slices.Insert(ids, s.IntN(i+1), fmt.Sprintf("terraform_data.%s%d@.id", prefix, i))
	}
	return blocks, "[" + strings.Join(ids, ", ") + "]"
}

// position is a position that does more than select the element, a count that is no length,
// elements that cannot be keys, or a trigger on the whole resource.
func (s sample) position() string {
	names := s.names()
	text, list, count, more := "", listOf(names), "length(local.list@)", "null"
	switch s.seed % 8 {
	case 0:
		more = "100 + count.index"
	case 1:
		more = `cidrsubnet("10.0.0.0/16", 8, count.index)`
	case 2:
		more = s.oneOf(`format("node-%02d", count.index + 1)`, `"node-${count.index}"`)
	case 3:
		more = s.oneOf(`element(["z2", "z1"], count.index)`, `["z2", "z1"][count.index % 2]`)
	case 4:
		text = "variable \"n@\" {\n  default = " + strconv.Itoa(len(names)-s.IntN(2)) + "\n}\n"
		count = s.oneOf("var.n@", "min(var.n@, length(local.list@))")
	case 5:
		text, list = s.ids("source")
		if s.seed%16 > 8 {
			blocks, others := s.ids("more")
			text, list = text+blocks+s.oneOf("", "output \"ids@\" {\n  value = local.list@\n}\n"), "concat("+list+", "+others+")"
		}
	case 6:
		return s.idsFromCallers()
	default:
		text = "resource \"terraform_data\" \"reload@\" {\n  lifecycle {\n    replace_triggered_by = [terraform_data.x@]\n  }\n}\n"
	}
	text += "variable \"on@\" {\n  default = true\n}\nlocals {\n  list@ = " + list + "\n}\n"
	s.add("main@.tf", text+s.block(s.oneOf(count, "var.on@ ? "+count+" : 0"), "local.list@", more))
	return ""
}

// idsFromCallers is a child whose list of ids each call spells out.
func (s sample) idsFromCallers() string {
	s.add("child@/main.tf", "variable \"ids\" {\n"+s.oneOf("", "  type = list(string)\n", "  type = list(string)\n  default = []\n")+"}\n")
	// A map has no order, so the output must not show one.
	block, _, _ := strings.Cut(s.block("length(var.ids)", "var.ids", "null"), "output ")
	s.add("child@/main.tf", block+"output \"out@\" {\n  value = length(terraform_data.x@)\n}\n")
	source, path := "./child@", "module.a@."
	if s.seed%16 > 8 {
		source, path = "./between@", path+"module.child."
		s.add("between@/main.tf", "variable \"ids\" {\n  type = list(string)\n}\n"+
			"module \"child\" {\n  source = \"../child@\"\n  ids = var.ids\n}\noutput \"out@\" {\n  value = module.child.out@\n}\n")
	}
	for _, call := range []string{"a", "b"}[:1+s.IntN(2)] {
		blocks, list := s.ids(call)
		if s.IntN(2) == 0 {
			blocks, list = blocks+"locals {\n  "+call+"@ = "+list+"\n}\n", s.oneOf("local."+call+"@", `concat(["arn:fixed"], local.`+call+"@)")
		}
		s.add("main@.tf", blocks+"module \""+call+"@\" {\n  source = \""+source+"\"\n  ids = "+list+"\n}\noutput \""+call+"@\" {\n  value = module."+call+"@.out@\n}\n")
	}
	return path
}

// result returns the outputs of a data source that has lists of names, and a switch that is on.
func (s sample) result(names []string) string {
	const outputs = `{"version": 4, "outputs": {"on": {"value": true, "type": "bool"}, "ids": {"value": %s, "type": ["list", "string"]}, "ips": {"value": %s, "type": ["list", "string"]}}}`
	s.add("other@.json", fmt.Sprintf(outputs, listOf(names), entries(`"ip-%s"`, "[%s]")(names)))
	s.add("main@.tf", "data \"terraform_remote_state\" \"other@\" {\n  backend = \"local\"\n  config = { path = \"other@.json\" }\n}\n")
	return "data.terraform_remote_state.other@.outputs"
}

// switched is a switch that git does not know.
func (s sample) switched() string {
	on := s.oneOf(`terraform.workspace == "default"`, `terraform.workspace != "dev"`)
	switch s.seed % 3 {
	case 1:
		on = "var.on@"
		s.add("main@.tf", "variable \"on@\" {\n  default = false\n}\n")
		s.family.Unseen += s.named("on@ = true\n")
	case 2:
		on = s.result(nil) + ".on"
	}
	s.add("main@.tf", "locals {\n  list@ = "+listOf(s.names())+"\n}\n"+s.block(on+" ? length(local.list@) : 0", "local.list@", "null"))
	return ""
}

// fromState is a list that has no value or is empty here, or that a data source gives, alone or
// beside another.
func (s sample) fromState() string {
	list, more := "var.list@", "null"
	switch {
	case s.seed%10 == 5:
		list = "var.settings@.list"
		s.add("main@.tf", "variable \"settings@\" {\n  type = object({ list = list(string), size = number })\n}\n")
		s.family.Unseen += s.named("settings@ = { size = 1, list = " + listOf(s.names()) + " }\n")
	case s.seed%5 < 2:
		s.add("main@.tf", "variable \"list@\" {\n  type = list(string)\n}\n")
		s.add("terraform.tfvars", []string{"", "list@ = []\n"}[s.seed%5])
		s.family.Unseen += s.named("list@ = " + listOf(s.names()) + "\n")
	default:
		outputs := s.result(s.names())
		list = outputs + ".ids"
		if s.seed%5 == 3 {
			more = s.oneOf(outputs+".ips[count.index]", "element("+outputs+".ips, count.index)")
		}
	}
	if s.seed%5 == 4 {
		more = "data.terraform_remote_state.each@[count.index].outputs.of"
		s.add("main@.tf", "data \"terraform_remote_state\" \"each@\" {\n  count = length("+list+")\n  backend = \"local\"\n"+
			"  config = { path = \"other@.json\" }\n  defaults = { of = upper("+list+"[count.index]) }\n}\n")
	}
	s.add("main@.tf", s.block("length("+list+")", list, more))
	return ""
}

// inRoots is a module that two roots call, each with a list of its own.
func (s sample) inRoots() string {
	s.add("modules/m@/main.tf", "variable \"list\" {}\n"+s.block("length(var.list)", "var.list", "null"))
	for _, dir := range s.family.Dirs {
		s.add(dir+"/main.tf", "module \"m@\" {\n  source = \"../modules/m@\"\n  list = "+listOf(s.names())+"\n}\n")
	}
	return "module.m@."
}

// inUnits is a module that two Terragrunt units apply. Its list is its own, or one unit's is the
// start of the other's.
func (s sample) inUnits() string {
	if s.seed == 0 {
		s.add("modules/app/backend.tf", "terraform {\n  backend \"local\" {}\n}\n")
	}
	names, list := s.names(), "var.list@"
	if s.seed%2 == 0 {
		list = "local.list@"
		s.add("modules/app/main@.tf", "locals {\n  list@ = "+listOf(names)+"\n}\n")
	} else {
		s.add("modules/app/main@.tf", "variable \"list@\" {\n  type = list(string)\n}\n")
	}
	s.add("modules/app/main@.tf", s.block("length("+list+")", list, "null"))
	for i, dir := range s.family.Dirs {
		name := dir + "/terragrunt.hcl"
		if s.seed == 0 {
			s.add(name, Unit("../modules/app", ""))
		}
		if s.seed%2 == 1 {
			s.family.Files[name] = strings.TrimSuffix(s.family.Files[name], "}\n")
			s.add(name, "  list@ = "+listOf(names[:len(names)-i])+"\n}\n")
		}
	}
	return ""
}

// Unit returns a terragrunt.hcl that keeps its state beside itself, for a module with an empty local backend.
func Unit(source, inputs string) string {
	return "terraform {\n  source = \"" + source + "\"\n}\n" +
		"remote_state {\n  backend = \"local\"\n  config = { path = \"${get_terragrunt_dir()}/unit.tfstate\" }\n}\n" +
		"inputs = {\n" + inputs + "}\n"
}
