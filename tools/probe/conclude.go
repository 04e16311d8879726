package main

import (
	"regexp"
	"slices"
	"strings"
)

// The effects, as the table writes them.
const (
	noChange   = '.'
	inPlace    = '~'
	mayReplace = '?'
	replaces   = '!'
)

// effects holds what follows from each kind of edit. For a block, change is another
// number of blocks, and add and remove concern the first and the last.
type effects struct{ change, add, remove, deferred byte }

func all(effect byte) effects { return effects{effect, effect, effect, effect} }

func (e effects) String() string {
	switch e {
	case all(inPlace):
		return ""
	case all(e.change):
		return string(e.change)
	default:
		return string([]byte{e.change, e.add, e.remove, e.deferred})
	}
}

func (e effects) forcing() bool { return strings.ContainsAny(e.String(), "?!") }

// An entry is what the table says of one member in one release.
type entry struct {
	kind    string
	effects effects
	flags   string
	// text is the default, if there is one.
	text *string
}

// fromProvider matches a default that came from the provider block, and fromSample
// one that came from another argument.
var (
	fromProvider = regexp.MustCompile(awsRegion + "|" + googleProject + "|" + googleRegion + "|" + azureID)
	fromSample   = regexp.MustCompile("alpha|bravo")
)

// unconditional lists the arguments that SDK types do not declare to force
// replacement, though their code replaces on every change of them.
var unconditional = []string{"region", "labels", "annotations"}

// conclude turns what was seen of a type into entries, by path.
func conclude(r report) map[string]entry {
	answers := map[string]*answer{}
	entries := map[string]entry{}
	for _, a := range r.Members {
		answers[a.Path] = a
		switch a.Kind {
		case "-":
		case "w": // never stored, so never different
			entries[a.Path] = entry{kind: "o", effects: all(noChange)}
		case "L", "E":
			entries[a.Path] = blockEntry(a, r.SDK)
		default:
			entries[a.Path] = argumentEntry(a, r.SDK, inListedSet(a, answers))
		}
	}
	doubt(r.Type, entries)
	for attribute, causes := range renewals(r) {
		entries[">"+attribute] = entry{kind: "-", effects: all(inPlace), text: &causes}
	}
	return entries
}

func (a *answer) listed() bool { return a.Listed != nil && *a.Listed }

func inListedSet(a *answer, answers map[string]*answer) bool {
	for i, c := range a.Path {
		if c == '.' && answers[a.Path[:i]].Kind == "E" && answers[a.Path[:i]].listed() {
			return true
		}
	}
	return false
}

// effect sums up the plans of one kind of edit. A plan without changes beside others
// says only that the argument did not matter among those settings.
func (a *answer) effect(kind string, unanswered byte) byte {
	outcomes := a.Outcomes[kind]
	switch seen := strings.ReplaceAll(outcomes, unchanged, ""); {
	case outcomes == "":
		return unanswered
	case seen == "":
		return noChange
	case strings.Trim(seen, updated) == "":
		return inPlace
	case strings.Trim(seen, replaced) == "":
		return replaces
	default:
		return mayReplace
	}
}

// observed returns the effects that plans showed, and the given one for a change that none did.
func (a *answer) observed(unanswered byte) effects {
	change := a.effect("change", unanswered)
	unanswered = change
	if change == noChange {
		unanswered = inPlace
	}
	e := effects{change, a.effect("add", unanswered), a.effect("remove", unanswered), a.effect("defer", unanswered)}
	if a.Computed && a.Default == nil && a.Outcomes["remove"] == "" {
		e.remove = noChange
	}
	return e
}

func argumentEffects(a *answer, sdk, inListedSet bool) effects {
	unanswered := byte(mayReplace)
	switch {
	case a.listed(), a.Path == "region" && a.Computed:
		unanswered = replaces
	case a.Listed != nil && !inListedSet:
		unanswered = inPlace
	}
	e := a.observed(unanswered)
	if !e.forcing() && !a.listed() {
		if e.change == noChange { // it may matter among other settings
			e.change, e.remove = inPlace, inPlace
		}
		return effects{inPlace, inPlace, e.remove, inPlace}
	}
	// What an SDK type does not declare, its code decides, maybe by other arguments.
	undeclared := a.Listed != nil && !a.listed() && !inListedSet && !slices.Contains(unconditional, a.Path)
	if undeclared || e.change == mayReplace || e.change == noChange || (sdk && e.change == inPlace) {
		kept := a.Computed && e.remove == noChange
		e = all(mayReplace)
		if kept {
			e.remove = noChange
		}
		return e
	}
	for _, effect := range []*byte{&e.add, &e.deferred} {
		if e.change == replaces && *effect != replaces {
			*effect = mayReplace
		}
	}
	return e
}

func argumentEntry(a *answer, sdk, inListedSet bool) entry {
	e := entry{kind: a.Kind, effects: argumentEffects(a, sdk, inListedSet), text: a.Default}
	chosen := a.Computed && a.Default == nil // by the cloud, if it is left out
	switch {
	case a.Default != nil && fromProvider.MatchString(*a.Default):
		e.text, e.flags, chosen = nil, "p", true
		e.effects.remove = doubted(e.effects.remove)
	case chosen || (a.Default != nil && fromSample.MatchString(*a.Default)):
		e.text, e.flags, chosen = nil, "c", true
	}
	if !e.effects.forcing() {
		if e.text != nil && sdk && slices.Contains([]string{"", "0", "false"}, *e.text) {
			e.text = nil
		}
		return e
	}
	// What is written out for the first time may be what the object already has.
	if chosen || e.effects.remove == noChange {
		e.effects.add = doubted(e.effects.add)
	}
	if a.Required {
		e.flags += "r"
	} else if a.Outcomes["add"] == "" && a.Default == nil { // it may have a default that was not seen
		e.effects.add, e.effects.remove = doubted(e.effects.add), doubted(e.effects.remove)
	}
	if !sdk {
		e.flags += "z"
	}
	e.flags += a.spellings()
	return e
}

func doubted(effect byte) byte {
	if effect == replaces {
		return mayReplace
	}
	return effect
}

// spellings returns the letters of the respellings that were no change.
func (a *answer) spellings() string {
	same := func(letter string) bool { return a.Outcomes[letter] == unchanged }
	switch {
	case same("i") && same("w"): // a location; its spaces made the JSON look the same too
		return "iw"
	case same("j"): // text that is no JSON all looks the same
		return "j"
	}
	return strings.Join(filter([]string{"i", "t", "d", "k"}, same), "")
}

func blockEntry(a *answer, sdk bool) entry {
	unanswered := byte(mayReplace)
	switch {
	case a.listed() && a.Kind == "L":
		unanswered = replaces
	case sdk && !a.listed(), !sdk && a.Required:
		unanswered = inPlace // unless its arguments say otherwise
	}
	add := a.effect("add", unanswered)
	if add == noChange { // an empty block
		add = unanswered
	}
	e := entry{kind: a.Kind, effects: effects{add, add, a.effect("remove", add), add}}
	switch {
	case a.Computed:
		e.flags, e.effects.add = "c", doubted(add)
		if e.effects.remove == inPlace {
			e.effects.remove = noChange
		}
	case e.effects.remove == noChange && a.Outcomes["add"] == unchanged:
		e.effects.remove = add
	case e.effects.remove == noChange: // the object has one whether or not it is written
		e.effects.add = noChange
	}
	return e
}

// renewals returns, for each attribute that an update makes unknown, the top-level
// members whose update does so, joined by commas, or * for all.
func renewals(r report) map[string]string {
	var updatable []string
	causes := map[string][]string{}
	for _, a := range r.Members {
		top, _, _ := strings.Cut(a.Path, ".")
		if strings.Contains(a.Outcomes["change"], updated) {
			updatable = append(updatable, top)
		}
		for _, attribute := range a.Renews {
			if attribute != top && attribute != "tags_all" {
				causes[attribute] = append(causes[attribute], top)
			}
		}
	}
	joined := map[string]string{}
	for attribute, tops := range causes {
		joined[attribute] = strings.Join(sortedOnce(tops), ",")
		if !slices.ContainsFunc(updatable, func(top string) bool { return top != attribute && !slices.Contains(tops, top) }) {
			joined[attribute] = "*"
		}
	}
	return joined
}
