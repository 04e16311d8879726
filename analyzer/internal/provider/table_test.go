package provider

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

var memberSyntax = regexp.MustCompile(`^(\.*|>)\w+:(\|?\d*[snblemoLE-]([.~?!]|[.~?!]{4})?[cprziwtdjk]*(=[^|]*)?)+$`)

func TestEveryLineIsFound(t *testing.T) {
	previous := ""
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if fields[0] <= previous {
			t.Fatalf("%s follows %s", fields[0], previous)
		}
		previous = fields[0]
		for _, field := range fields[2:] {
			if _, err := url.PathUnescape(field); err != nil || !memberSyntax.MatchString(field) {
				t.Errorf("%s has the member %s", fields[0], field)
			}
		}
		if typ := ResourceType(fields[0], ">= 0"); typ == nil || typ.majors != fields[1] {
			t.Errorf("%s is not found with its versions", fields[0])
		}
	}
	for _, typ := range []string{"", "a", "aws", "aws_", "aws_vp", "aws_vpc\n", "zzz"} {
		if ResourceType(typ, "") != nil {
			t.Errorf("%q is found", typ)
		}
	}
}

// A misspelt name in a list would silently have no effect.
func TestListedNamesExist(t *testing.T) {
	var names []string
	for provider, types := range stateful {
		for typ := range strings.FieldsSeq(types) {
			names = append(names, provider+"_"+typ)
		}
	}
	for typ, arguments := range identities {
		names = append(names, typ)
		for argument := range strings.FieldsSeq(arguments) {
			names = append(names, typ+"."+argument)
		}
	}
	names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(conditions)), maps.Keys(synonyms))
	names = slices.AppendSeq(names, maps.Keys(hasFixedDefaults))
	for _, name := range names {
		steps := strings.Split(name, ".")
		typ := ResourceType(steps[0], ">= 0")
		if typ == nil {
			t.Errorf("there is no %s", steps[0])
			continue
		}
		m := typ.root
		for _, step := range steps[1:] {
			if m.isBlock() && m.members == nil {
				break // the table lists no members where none always replaces
			}
			if m = m.members[step]; m == nil {
				t.Errorf("there is no %s", name)
				break
			}
		}
	}
}

func BenchmarkResourceType(b *testing.B) {
	for b.Loop() {
		ResourceType("aws_instance", "~> 5.0")
	}
}

// Time must grow in proportion to the number of blocks, also if none stays as it was.
func BenchmarkDiffOfSets(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		before, after := Arguments{}, Arguments{}
		for i := range n {
			before[fmt.Sprintf("volume.%d.name", i)], after[fmt.Sprintf("volume.%d.name", i)] = value.Int(i), value.Int(n+i)
		}
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				lookUp("aws_ecs_task_definition").Diff(before, after, relateByName)
			}
		})
	}
}
