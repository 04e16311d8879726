package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// inputs are the declarations that every snippet below may use.
const inputs = `
variable "list" { type = list(string) }
variable "other" { type = list(string) }
variable "set" { type = set(string) }
variable "map" { type = map(string) }
variable "lists" { type = map(list(string)) }
variable "objects" { type = list(object({ name = string, size = number, ports = list(number) })) }
variable "any" {}
variable "n" { type = number }
variable "on" { type = bool }
data "aws_subnets" "all" {}
data "aws_subnet_ids" "old" {}
resource "aws_instance" "replicas" { count = var.n }
resource "aws_subnet" "named" { for_each = var.map }
resource "aws_acm_certificate" "site" { count = var.on ? 1 : 0 }
`

const (
	keysRule    = "count-over-keys"
	listRule    = "count-over-list"
	indexRule   = "for-each-index"
	productRule = "setproduct-index"
	valueRule   = "position-in-value"
)

// A snippet is a resource's count or for_each, one argument, and the rule that
// must report it, if any.
type snippet struct{ repeat, argument, want string }

var countSnippets = []snippet{
	{`length(var.list)`, `var.list[count.index]`, listRule},
	{`length(var.any)`, `var.any[count.index]`, listRule},
	{`length(var.list)`, `element(var.other, count.index)`, listRule},
	{`length(var.list) - 1`, `var.list[count.index + 1]`, listRule},
	{`length(var.list) * (var.on ? 1 : 0)`, `var.list[count.index]`, listRule},
	{`length(var.list) * 2`, `var.list[floor(count.index / 2)]`, listRule},
	{`max(length(var.list), 1)`, `element(concat(var.list, [""]), count.index)`, listRule},
	{`length(var.objects)`, `var.objects[*].name[0] == "" ? 1 : var.objects.*.name[count.index]`, listRule},
	{`length(var.list)`, `slice(var.list, count.index, count.index + 1)`, listRule},
	{`length(var.list)`, `var.map[var.list[count.index]]`, listRule},
	{`length(var.list)`, `[for p in split(",", var.list[count.index]) : upper(p)]`, listRule},
	{`length(data.aws_subnets.all.ids)`, `data.aws_subnets.all.ids[count.index]`, listRule},
	{`length(var.list)`, `flatten([for v in var.list : [v, v]])[count.index]`, listRule},
	{`length(var.map)`, `values(var.map)[count.index]`, keysRule},
	{`length(var.list)`, `keys(var.map)[count.index]`, keysRule},
	{`length(var.map)`, `[for k, v in var.map : v][count.index]`, keysRule},
	{`length(var.set)`, `tolist(var.set)[count.index]`, keysRule},
	{`length(var.set)`, `[for v in var.set : v][count.index]`, keysRule},
	{`length(var.list)`, `sort(var.list)[count.index]`, keysRule},
	{`length(var.list)`, `tolist(setsubtract(var.list, var.other))[count.index]`, keysRule},
	{`length(var.list)`, `concat(var.list, keys(var.map))[count.index]`, keysRule},
	{`length(var.map)`, `element(split(",", join(",", keys(var.map))), count.index)`, keysRule},
	{`length(var.map)`, `formatlist("x-%s", keys(var.map))[count.index]`, keysRule},
	{`length(var.map)`, `values(aws_subnet.named)[count.index].id`, keysRule},
	{`length(var.lists)`, `flatten(values(var.lists))[count.index]`, keysRule},
	{`length(data.aws_subnet_ids.old.ids)`, `element(data.aws_subnet_ids.old.ids, count.index)`, keysRule},
	{`length(var.list)`, `flatten(aws_acm_certificate.site[*].domain_validation_options)[count.index]`, keysRule},
	{`length(var.map)`, `{ for i, k in keys(var.map) : i => k }[count.index]`, keysRule},
	{`length(var.map)`, `lookup(zipmap(range(length(var.map)), keys(var.map)), count.index)`, keysRule},
	{`length(var.map)`, `element(["${keys(var.map)}"], count.index)`, keysRule},
	{`length(var.list)`, `setproduct(var.list, var.other)[count.index]`, productRule},
	{`length(var.list)`, `flatten([for o in var.objects : o.ports])[count.index]`, productRule},
	{`length(var.list)`, `concat([for o in var.objects : o.ports]...)[count.index]`, productRule},
	{`length(var.list) * length(var.other)`, `element(var.list, count.index / length(var.other))`, productRule},
	{`length(var.list) * var.n`, `var.list[count.index % length(var.list)]`, productRule},
	{`length(var.list) * length(var.other)`, `element(var.list, count.index)`, productRule},

	{`length(var.list) * var.n`, `var.other[count.index % length(var.other)]`, ""},
	{`length(var.list)`, `tolist(var.set)[count.index % 2]`, ""},
	{`length(var.list)`, `{ for i in range(var.n) : i => "x" }[count.index]`, ""},
	{`3`, `keys(var.map)[count.index]`, ""},
	{`var.n`, `element(var.list, count.index)`, ""},
	{`length(var.list) > 0 ? 1 : 0`, `var.list[count.index]`, ""},
	{`min(length(var.list), 1)`, `var.list[count.index]`, ""},
	{`signum(length(var.list))`, `var.list[count.index]`, ""},
	{`length(var.list)`, `"node-${count.index}"`, ""},
	{`length(var.list)`, `var.list[0]`, ""},
	{`length(var.list)`, `var.other[count.index % length(var.other)]`, ""},
	{`length(var.map)`, `var.map[count.index]`, ""},
	{`length(var.any)`, `var.any["slot${count.index}"]`, ""},
	{`length(var.any)`, `lookup(var.any, count.index)`, ""},
	{`length(aws_instance.replicas)`, `element(var.list, count.index)`, ""},
	{`length(var.list)`, `aws_instance.replicas[count.index].id`, ""},
	{`length(range(var.n))`, `range(var.n)[count.index]`, ""},
	{`length(var.on ? ["a"] : [])`, `(var.on ? ["a"] : [])[count.index]`, ""},
	{`length(var.list)`, `[for count in var.objects : var.list[count.index]]`, ""},
}

var forEachSnippets = []snippet{
	{`{ for i, v in var.list : i => v }`, `each.value`, indexRule},
	{`{ for i, v in var.list : "${v}-${i + 1}" => v }`, `each.value`, indexRule},
	{`{ for i, v in tolist(var.set) : i => v }`, `each.value`, indexRule},
	{`{ for i, v in keys(var.map) : i => v }`, `each.value`, indexRule},
	{`{ for i, v in data.aws_subnets.all.ids : i => v }`, `each.value`, indexRule},
	{`{ for v in var.list : index(var.list, v) => v }`, `each.value`, indexRule},
	{`{ for i in range(length(var.list)) : i => var.list[i] }`, `each.value`, indexRule},
	{`{ for o in [for i, v in var.list : { at = i, name = v }] : o.at => o }`, `each.value.name`, indexRule},
	{`toset(keys({ for i, v in var.list : i => v }))`, `each.key`, indexRule},
	{`merge(var.map, { for i, v in var.list : i => v })`, `each.value`, indexRule},
	{`merge([for i, o in var.objects : { for p in o.ports : "${i}-${p}" => p }]...)`, `each.value`, indexRule},
	{`{ for k, v in { for i, v in var.list : i => v } : k => v if v != "" }`, `each.value`, indexRule},
	{`tomap({ for i, v in(var.on ? var.list : []) : i => v })`, `each.value`, indexRule},
	{`{ for i, v in jsondecode("[\"a\", \"b\"]") : i => v }`, `each.value`, indexRule},
	{`{ for i, p in setproduct(var.list, var.other) : i => p }`, `each.value[0]`, productRule},
	{`{ for i, d in flatten([for n in range(var.n) : [for v in var.list : v]]) : i => d }`, `each.value`, productRule},
	{`{ for i, d in flatten([for o in var.objects : [for n in range(o.size) : o.name]]) : i => d }`, `each.value`, productRule},
	{`{ for i, v in var.list : v => i }`, `each.value * 10`, valueRule},
	{`toset(var.list)`, `index(var.list, each.key)`, valueRule},
	{`toset(var.list)`, `{ for i, v in var.list : v => i }[each.key]`, valueRule},
	{`toset(var.list)`, `lookup({ for i, v in var.list : v => 100 + i }, each.value, 0)`, valueRule},
	{`{ for i, v in var.list : v => { at = i, name = v } }`, `cidrsubnet("10.0.0.0/8", 8, each.value.at)`, valueRule},

	{`toset(var.list)`, `{ for i, v in var.list : v => { at = i, name = v } }[each.key].name`, ""},
	{`{ for i, v in var.map : i => v }`, `each.value`, ""},
	{`{ for i, v in var.set : i => v }`, `each.value`, ""},
	{`{ for i, v in var.any : i => v }`, `each.value`, ""},
	{`{ for i, v in try(var.any.rules, []) : i => v }`, `each.value`, ""},
	{`{ for i, v in(var.on ? var.set : []) : i => v }`, `each.value`, ""},
	{`{ for i, v in toset(var.list) : i => v }`, `each.value`, ""},
	{`{ for i, v in data.aws_subnet_ids.old.ids : i => v }`, `each.value`, ""},
	{`{ for i, v in var.list : var.other[i] => v }`, `each.value`, ""},
	{`{ for i, v in var.list : v => v if i > 0 }`, `each.value`, ""},
	{`{ for i, v in range(var.n) : i => v }`, `each.value`, ""},
	{`{ for i, v in aws_instance.replicas : i => v.id }`, `each.value`, ""},
	{`{ for i, v in aws_subnet.named : i => v.id }`, `each.value`, ""},
	{`{ for i, v in(var.on ? ["a"] : []) : i => v }`, `each.value`, ""},
	{`{ for i, v in jsondecode("{\"a\": 1}") : i => v }`, `each.value`, ""},
	{`{ for o in [for i, v in var.list : { at = i, name = v }] : o.name => o }`, `each.value.name`, ""},
	{`{ for o in [for i, o in var.objects : merge(o, { at = i })] : o.name => o }`, `each.value.size`, ""},
	{`{ for o in jsondecode(jsonencode([for i, v in var.list : { at = i, name = v }])) : o.name => o }`, `each.key`, ""},
	{`{ for p in setproduct(var.list, var.other) : "${p[0]}/${p[1]}" => p }`, `each.value[0]`, ""},
	{`{ for i, v in var.list : v => i }`, `var.other[each.value]`, ""},
	{`{ for o in var.objects : o.name => [for i, p in o.ports : i] }`, `each.value`, ""},
	{`toset(var.list)`, `contains(var.other, each.key) ? 1 : index(var.other, "a")`, ""},
}

func (s snippet) module(meta string) string {
	return fmt.Sprintf("%s\nresource \"terraform_data\" \"x\" {\n  %s = %s\n  input = %s\n}\n", inputs, meta, s.repeat, s.argument)
}

func (s snippet) verdicts() []string {
	if s.want == "" {
		return nil
	}
	return []string{s.want + " terraform_data.x"}
}

func TestIdentity(t *testing.T) {
	for meta, snippets := range map[string][]snippet{"count": countSnippets, "for_each": forEachSnippets} {
		for _, s := range snippets {
			got := verdicts(checkAll(t, treeOf(t, map[string]string{"main.tf": s.module(meta)})))
			if !slices.Equal(got, s.verdicts()) {
				t.Errorf("%s = %s, input = %s: got %q, want %q", meta, s.repeat, s.argument, got, s.want)
			}
		}
	}
}

func TestFollowersGoIntoTheLeadersTrail(t *testing.T) {
	result := checkAll(t, treeOf(t, map[string]string{"main.tf": inputs + `
resource "aws_subnet" "lead" {
  count      = length(var.map)
  cidr_block = values(var.map)[count.index]
}
resource "aws_eip" "by_length" {
  count  = length(var.map)
  subnet = aws_subnet.lead[count.index].id
}
resource "aws_eip" "by_splat" {
  count  = length(aws_subnet.lead)
  subnet = element(aws_subnet.lead.*.id, count.index)
}
resource "aws_eip" "by_index" {
  for_each = { for i, s in aws_subnet.lead : i => s.id }
  subnet   = each.value
}
`}))
	if got := verdicts(result); !slices.Equal(got, []string{"count-over-keys aws_subnet.lead"}) {
		t.Fatalf("got %q", got)
	}
	trail := fmt.Sprint(result.Findings[0].Trail)
	for _, follower := range []string{"by_length", "by_splat", "by_index"} {
		if !strings.Contains(trail, "aws_eip."+follower+" follows") {
			t.Errorf("the trail lacks %s: %s", follower, trail)
		}
	}
}

func TestCountedDataSourceHandsItsOrderOn(t *testing.T) {
	got := verdicts(checkAll(t, treeOf(t, map[string]string{"main.tf": inputs + `
data "aws_subnet" "each" {
  count = length(var.set)
  id    = tolist(var.set)[count.index]
}
resource "aws_eip" "x" {
  count = length(data.aws_subnet.each)
  zone  = data.aws_subnet.each[count.index].availability_zone
}
`})))
	if !slices.Equal(got, []string{"count-over-keys aws_eip.x"}) {
		t.Errorf("got %q", got)
	}
}

func TestIdentityHints(t *testing.T) {
	const none = "no rewrite is offered, since "
	for _, tt := range []struct{ meta, repeat, argument, want string }{
		{"count", `var.on ? length(var.map) : 0`, `keys(var.map)[count.index]`, "for_each = var.on ? var.map : {}\n  input    = each.key"},
		{"count", `length(var.list)`, `"a-${var.list[count.index]}"`, "for_each = { for item in var.list : item => item }\n  input    = \"a-${each.value}\""},
		{"count", `length(var.objects)`, `var.objects[count.index].size`, "object.name => object }\n  input    = each.value.size"},
		{"count", `length(var.list)`, `[var.other[count.index], var.list[count.index]]`, "[var.other[local.list_slots[each.key]], each.value]"},
		{"count", `length(var.list)`, `"${var.list[count.index]}${count.index}"`, "list_slots = { for i, item in var.list : item => i }\nthe position also feeds input"},
		{"count", `length(["b", "a"])`, `"${["b", "a"][count.index]}${count.index}"`, "x_slots = {\n    b = 0\n    a = 1\n  }"},
		{"count", `length(var.map)`, `values(aws_subnet.named)[count.index].id`, "for_each = aws_subnet.named\n  input    = each.value.id"},
		{"count", `length(var.list) * length(var.other)`, `[var.list[floor(count.index / length(var.other))], var.other[count.index % length(var.other)]]`, "setproduct(var.list, var.other) : \"${pair[0]}/${pair[1]}\" => pair }\n  input    = [each.value[0], each.value[1]]"},
		{"count", `length(var.map)`, `[values(var.map)[count.index], var.list[count.index]]`, "map_slots = { for i, key in keys(var.map) : key => i }"},
		{"count", `length(var.list) - 1`, `var.list[count.index + 1]`, "in [for i in range(length(var.list) - 1) : var.list[i + 1]] :"},
		{"count", `var.on ? 1 : length(var.list)`, `var.list[count.index]`, "slice(var.list, 0, var.on ? 1 : length(var.list))"},
		{"count", `length(var.other)`, `var.list[count.index]`, "slice(var.list, 0, length(var.other))"},
		{"count", `length(var.list) + length(var.other)`, `element(concat(var.list, var.other), count.index)`, "for item in concat(var.list, var.other) :"},
		{"count", `length(var.list)`, `element(concat(var.list, [""]), count.index)`, "{ for item in var.list : item => item }"},
		{"count", `length(var.list)`, `var.list[count.index]`, "in a published module this is a breaking change"},
		{"count", `length(data.aws_subnets.all.ids)`, `data.aws_subnets.all.ids[count.index]`, "terraform_data.x --state"},
		{"count", `length(aws_acm_certificate.site[0].domain_validation_options)`, `tolist(aws_acm_certificate.site[0].domain_validation_options)[count.index].resource_record_name`, ".domain_name => "},
		{"for_each", `{ for i in range(length(var.objects)) : i => var.objects[i] }`, `each.value`, "{ for item in var.objects : item.name => item }"},
		{"for_each", `{ for i, v in values(var.map) : i => v }`, `each.value`, "for_each = var.map"},
		{"for_each", `{ for i, v in var.list : i => v }`, `each.key + 100`, "list_slots = { for i, v in var.list : v => tostring(i) }"},
		{"for_each", `{ for i, r in var.any[*] : i => r }`, `[each.value.cidr, each.value.port, each.value.description]`, `"${r.cidr}/${r.port}" => r`},
		{"for_each", `var.on ? { for i, o in var.objects : i => o if o.size > 0 } : {}`, `each.value`, "for_each = var.on ? { for o in var.objects : o.name => o if o.size > 0 } : {}"},
		{"for_each", `{ for i, p in setproduct(var.list, var.other) : i => p }`, `each.value`, `"${p[0]}/${p[1]}" => p }`},

		{"count", `var.n * length(var.list)`, `var.list[count.index]`, none + "its count"},
		{"count", `var.n * length(var.list)`, `var.list[count.index % length(var.list)]`, none + "its count"},
		{"for_each", `{ for i, id in values(aws_subnet.named)[*].id : i => id }`, `each.value`, none + "in values(aws_subnet.named)[*].id, an element depends on an attribute"},
		{"for_each", `{ for i, r in var.any[*] : i => r }`, `[each.value.password, each.value.size]`, none + "no field"},
		{"for_each", `{ for i, r in var.any[*] : i => r }`, `[each.value.port, lookup(each.value, "peer", null)]`, none + "no field"},
		{"for_each", `{ for i, v in ["a", "a"] : i => v }`, `each.value`, none + `in ["a", "a"], the elements at`},
	} {
		s := snippet{repeat: tt.repeat, argument: tt.argument}
		found := checkAll(t, treeOf(t, map[string]string{"main.tf": s.module(tt.meta)})).Findings
		if len(found) != 1 || !strings.Contains(found[0].Hint, tt.want) || (found[0].Suggestion == nil) != strings.HasPrefix(tt.want, none) {
			t.Errorf("%s = %s: want a hint with\n%s\ngot %+v", tt.meta, tt.repeat, tt.want, found)
		}
	}
}

func TestPositionInValueHint(t *testing.T) {
	s := snippet{repeat: `{ for i, v in ["a", "b"] : v => i }`, argument: `100 + each.value`}
	const want = "x_slots = { \"a\" = 0, \"b\" = 1 } }\n  input = 100 + local.x_slots[each.key]"
	if found := checkAll(t, treeOf(t, map[string]string{"main.tf": s.module("for_each")})).Findings; len(found) != 1 || !strings.Contains(found[0].Hint, want) {
		t.Errorf("want a hint with\n%s\ngot %+v", want, found)
	}
}
