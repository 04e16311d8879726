package secret

import (
	"slices"
	"strconv"
	"strings"
)

// The steps of a path that are no field name or index.
const (
	anyElement = "*"
	itsKeys    = "#keys"
)

// maxSteps ends the paths that grow in a cycle of references.
const maxSteps = 12

// A part is a place inside a value, with all that lies below it.
type part struct {
	// path holds the steps to the place, each followed by a NUL.
	path string
	// named is set where only a name suggests a secret. It spares the fields below
	// the place that [Describes] accepts.
	named bool
}

func (p part) isWhole() bool { return p.path == "" }

// split returns the first step and what remains. The whole stays the whole.
func (p part) split() (step string, rest part) {
	step, p.path, _ = strings.Cut(p.path, "\x00")
	return step, p
}

// under returns the same place, seen from a value that holds p's at steps.
func (p part) under(steps ...string) part {
	if len(steps) > 0 {
		p.path = strings.Join(steps, "\x00") + "\x00" + p.path
	}
	if strings.Count(p.path, "\x00") > maxSteps {
		p.path = strings.Join(strings.SplitAfter(p.path, "\x00")[:maxSteps], "")
	}
	return p
}

// inElement returns the place within the element under a key or index, if it has one.
func (p part) inElement(key string) (part, bool) {
	if p.isWhole() {
		return p, !p.named || !Describes(key)
	}
	step, rest := p.split()
	return rest, step == key || step == anyElement || (key == anyElement && step != itsKeys)
}

// anywhere forgets which element of a list is meant, for a function that moves them.
func (p part) anywhere() part {
	if step, rest := p.split(); isIndex(step) {
		return rest.under(anyElement)
	}
	return p
}

// overlaps reports whether the place other lies in p, or holds it.
func (p part) overlaps(other part) bool {
	for !other.isWhole() {
		var (
			step   string
			inside bool
		)
		step, other = other.split()
		if step == itsKeys && p.isWhole() {
			return false
		}
		p, inside = p.inElement(step)
		if !inside {
			return false
		}
	}
	return true
}

// fitsList reports whether a list may have the place: it starts with no field name.
func (p part) fitsList() bool {
	step, _ := p.split()
	return p.isWhole() || step == anyElement || step == itsKeys || isIndex(step)
}

func isIndex(step string) bool {
	_, err := strconv.Atoi(step)
	return err == nil
}

func addPart(parts []part, p part) []part {
	if len(parts) >= maxParts {
		p = part{}
	}
	if slices.Contains(parts, p) {
		return parts
	}
	return append(parts, p)
}
