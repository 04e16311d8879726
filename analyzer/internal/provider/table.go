package provider

import (
	_ "embed"
	"fmt"
	"net/url"
	"sort"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// table says what each edit of each resource type does. tools/probe writes it from
// the plans of provider binaries. It is sorted and searched where it lies, so a run
// reads only the lines of the types that it asks about:
//
//	line    = type " " majors { " " member }
//	member  = { "." } name ":" variant { "|" variant }
//	variant = [ majors ] kind [ effects ] flags [ "=" default ]
//
// Majors are digits. A variant without them holds for all of its line. A member has
// a dot for each block around it, and follows that block. A block in which nothing
// forces replacement lists no members. Attributes that cannot be set are left out.
//
// The effects are those of a change, an addition, a removal and a value that is known
// only after apply: "." none, "~" an update, "?" maybe a replacement, "!" a
// replacement. One sign stands for four alike, and none for four updates. For a
// block, a change is another number of them. The default is escaped as in a URL.
//
// A member ">name:-=a,b" says that an update of a or b, or of anything for "*", makes
// the attribute unknown.
//
//go:embed table.txt
var table string

// builtin holds the types of Terraform itself, which has no plugin to ask.
const builtin = `terraform_data 1 >output:-=input input:oz triggers_replace:o!z`

// A kind is the type of a member.
type kind byte

const (
	kindString    kind = 's'
	kindNumber    kind = 'n'
	kindBool      kind = 'b'
	kindList      kind = 'l'
	kindSet       kind = 'e'
	kindMap       kind = 'm'
	kindAny       kind = 'o'
	kindBlockList kind = 'L'
	kindBlockSet  kind = 'E'
)

// A flag is a property of a member.
type flag rune

const (
	computed     flag = 'c' // if it is left out, the cloud chooses
	fromProvider flag = 'p' // if it is left out, the provider block gives it
	required     flag = 'r' // only on what may force replacement, as are those below
	zeroIsValue  flag = 'z' // "", 0, false and an empty collection differ from null
	anyCase      flag = 'i'
	anySpaces    flag = 'w'
	trimmed      flag = 't' // white space at the ends does not count
	finalDot     flag = 'd' // nor does a dot at the end
	isJSON       flag = 'j'
	isLink       flag = 'k' // a name stands for the self link that ends in it
)

// An edit is a way in which a member can differ.
type edit int

const (
	changed edit = iota
	added
	removed
	deferred
	edits
)

// A member is an argument or a nested block, in all the versions that are allowed.
type member struct {
	kind    kind
	effects [edits]Effect
	// disputed marks the edits on which those versions disagree, and declared those
	// that replace in at least one.
	disputed, declared [edits]bool
	flags              string
	// preset is the default, or nil.
	preset  *value.Value
	members map[string]*member
}

func (m *member) has(f flag) bool { return strings.ContainsRune(m.flags, rune(f)) }

func (m *member) isBlock() bool { return m.kind == kindBlockList || m.kind == kindBlockSet }

// findLine returns the table's line for a type, after the type's name.
func findLine(typ string) (line string, found bool) {
	line, found = strings.CutPrefix(builtin, typ+" ")
	if found {
		return line, true
	}
	lineAt := func(offset int) string { return table[strings.LastIndexByte(table[:offset], '\n')+1:] }
	offset := sort.Search(len(table), func(i int) bool { return lineAt(i) >= typ+" " })
	line, _, _ = strings.Cut(lineAt(offset), "\n")
	return strings.CutPrefix(strings.TrimSuffix(line, "\r"), typ+" ")
}

// allowedMajors picks, of the major versions that a type was seen in, those that a
// constraint allows. Without a constraint that is the newest. For a version that was
// not seen, only what holds in all of them is taken to hold.
func allowedMajors(seen, constraint string) string {
	if strings.TrimSpace(constraint) == "" {
		return seen[len(seen)-1:]
	}
	allowed := strings.Map(func(major rune) rune {
		if Overlap(constraint, fmt.Sprintf(">= %d.0.0, < %d.0.0", major-'0', major-'0'+1)) {
			return major
		}
		return -1
	}, seen)
	if allowed == "" {
		return seen
	}
	return allowed
}

// parseMembers reads the members of a line, as they are in the given major versions.
func parseMembers(fields, majors string) *member {
	root := &member{kind: kindBlockList}
	open := []*member{root}
	for field := range strings.FieldsSeq(fields) {
		undotted := strings.TrimLeft(field, ".")
		depth := len(field) - len(undotted)
		name, variants, _ := strings.Cut(undotted, ":")
		m := parseVariants(variants, majors, name[0] == '>')
		parent := open[depth]
		open = append(open[:depth+1], m)
		if parent == nil || m == nil {
			continue
		}
		if parent.members == nil {
			parent.members = map[string]*member{}
		}
		parent.members[name] = m
	}
	return root
}

// parseVariants returns what the variants of the major versions have in common. It
// returns nil if none of them has the member, or if all must and one does not.
func parseVariants(variants, majors string, inAll bool) *member {
	var m *member
	for variant := range strings.SplitSeq(variants, "|") {
		text := strings.TrimLeft(variant, "0123456789")
		own := variant[:len(variant)-len(text)]
		switch {
		case own != "" && !strings.ContainsAny(own, majors):
		case inAll && own != "" && strings.Trim(majors, own) != "":
			return nil
		case m == nil:
			m = parseVariant(text)
		default:
			m.merge(parseVariant(text))
		}
	}
	return m
}

// effectSigns is indexed by Effect.
const effectSigns = ".~?!"

func parseVariant(text string) *member {
	text, preset, hasPreset := strings.Cut(text, "=")
	m := &member{kind: kind(text[0]), flags: strings.TrimLeft(text[1:], effectSigns)}
	signs := text[1 : len(text)-len(m.flags)]
	for e := range edits {
		m.effects[e] = InPlace
		if signs != "" {
			m.effects[e] = Effect(strings.IndexByte(effectSigns, signs[int(e)%len(signs)]))
		}
		m.declared[e] = m.effects[e] == Replaces
	}
	if hasPreset {
		preset, _ = url.PathUnescape(preset) // a test reads every line
		m.preset = value.Str(preset)
	}
	return m
}

// merge keeps of a member only what another version agrees with.
func (m *member) merge(other *member) {
	for e, effect := range other.effects {
		m.declared[e] = m.declared[e] || other.declared[e]
		if effect != m.effects[e] {
			m.effects[e] = min(max(effect, m.effects[e]), MayReplace)
			m.disputed[e] = true
		}
	}
	if presetText(m) != presetText(other) {
		m.preset = nil
		m.flags += string(zeroIsValue)
		for _, e := range []edit{added, removed} {
			m.effects[e], m.disputed[e] = min(m.effects[e], MayReplace), true
		}
	}
	m.flags = strings.Map(func(f rune) rune {
		if other.has(flag(f)) || flag(f) == zeroIsValue {
			return f
		}
		return -1
	}, m.flags)
	if other.has(zeroIsValue) {
		m.flags += string(zeroIsValue)
	}
}

// presetText is the same for a default that is zero and for none.
func presetText(m *member) string {
	if m.preset == nil || isZero(m.kind, m.preset) {
		return ""
	}
	return m.preset.Text()
}
