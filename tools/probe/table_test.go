package main

import (
	"reflect"
	"strings"
	"testing"
)

// seen makes an answer from outcomes that are written as "change:RR add:u".
func seen(path, kind string, listed *bool, outcomes string) *answer {
	a := &answer{Path: path, Kind: kind, Listed: listed, Outcomes: map[string]string{}}
	for field := range strings.FieldsSeq(outcomes) {
		edit, letters, _ := strings.Cut(field, ":")
		a.Outcomes[edit] = letters
	}
	return a
}

func (a *answer) computed() *answer {
	a.Computed = true
	return a
}

func (a *answer) or(text string) *answer {
	a.Default = &text
	return a
}

func TestConclusions(t *testing.T) {
	const always, never = "change:RR add:R remove:R defer:R", "change:uu add:u remove:u defer:u"
	yes, no := new(true), new(false)
	for _, c := range []struct {
		about  string
		sdk    bool
		answer *answer
		want   string
	}{
		{"declared", true, seen("a", "s", yes, always).or("a b"), "s!=a%20b"},
		{"declared, but once updated", true, seen("a", "s", yes, "change:Ru add:R remove:R defer:R"), "s?"},
		{"declared, with a default that was not seen", true, seen("a", "s", yes, ""), "s!??!"},
		{"not declared", true, seen("a", "n", no, never).or("0"), "n"},
		{"not declared, but replaced", true, seen("a", "s", no, always), "s?"},
		{"unanswered", false, seen("a", "s", nil, ""), "s?z"},
		{"left to the cloud", true, seen("a", "s", yes, "change:RR add:R remove:= defer:R").computed(), "s!?.!c"},
		{"left to the provider block", true, seen("region", "s", no, always).computed().or(awsRegion), "s!??!p"},
		{"a location", true, seen("a", "s", yes, always+" i:= w:= j:= t:R"), "s!iw"},
		{"only its presence counts", false, seen("a", "s", nil, "change:uu add:R remove:R defer:u"), "s~!!~z"},
		{"a block that objects always have", true, seen("a", "L", yes, "add:R remove:="), "L!..!"},
	} {
		if got := conclude(report{SDK: c.sdk, Members: []*answer{c.answer}})[c.answer.Path].String(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.about, got, c.want)
		}
	}
}

func TestLine(t *testing.T) {
	free, forcing := entry{kind: "s", effects: all(inPlace)}, entry{kind: "s", effects: all(replaces)}
	block := entry{kind: "L", effects: all(inPlace)}
	h := history{
		"4": {"name": forcing, "disk": block, "disk.key": forcing, "disk_size": free, "log": block, "log.level": free},
		"5": {"name": free, "disk": block, "disk.key": forcing, "log": block, "log.level": free},
		"6": {"name": free, "disk": block, "disk.key": forcing, "log": block, "log.level": free},
	}
	if got, want := h.line(), "456 disk:L .key:s! disk_size:4s log:L name:4s!|56s"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLearn(t *testing.T) {
	s := sampler{allowed: map[string][]string{}}
	s.learn([]diagnostic{
		{"rule", `expected rule.0.mode to be one of ["B" "A"], got alpha`},
		{"tier", `expected tier to be one of [hot cold], got alpha`},
		{"rule", "Invalid Enum\n\nPath: rule[Value({\"a\":[1]})].class\nGiven Value: alpha\nValid Values: [X Y ]"},
		{"name", "too short"},
	})
	if want := map[string][]string{"rule.mode": {"A", "B"}, "tier": {"cold", "hot"}, "rule.class": {"X", "Y"}}; !reflect.DeepEqual(s.allowed, want) {
		t.Errorf("got %q", s.allowed)
	}
}
