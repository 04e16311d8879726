package report

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
)

// The bytes that each section may take. Together they fit a comment on GitHub, which
// holds 65,536 characters, and so a job summary too.
const (
	changesRoom   = 20_000
	findingsRoom  = 32_000
	uncheckedRoom = 10_000
)

const (
	// maxObjects is how many objects of one deployment are listed, so that others get a turn.
	maxObjects = 50
	// maxHintLines is how many lines of a hint are shown.
	maxHintLines = 60
)

// uncheckedRule reports what a change may do and nothing can tell.
const uncheckedRule = "unchecked-change"

// writeMarkdown writes the report for a pull request. It uses no table and no HTML, so a
// code span or a fence is all that users' text needs in order to stay text.
func writeMarkdown(out *bytes.Buffer, r *Report) error {
	slices.SortStableFunc(r.Findings, func(a, b engine.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	var findings, unchecked []string
	for _, text := range r.failures() {
		unchecked = append(unchecked, "- **error** "+prose(text)+"\n")
	}
	for _, c := range r.causes() {
		if c.Rule == uncheckedRule {
			unchecked = append(unchecked, r.markdownFinding(c, true))
		} else {
			findings = append(findings, r.markdownFinding(c, !r.isBrief(c.Finding)))
		}
	}
	for _, n := range Digest(r.Notices) {
		unchecked = append(unchecked, "- "+prose(located(r.from, n))+"\n")
	}

	out.WriteString("## tfsteady\n")
	if r.Compared {
		fmt.Fprintf(out, "\n**%s**\n", r.verdict())
	}
	if !r.Quiet {
		tally := r.tally()
		fmt.Fprintf(out, "\n%s%s.\n", strings.ToUpper(tally[:1]), tally[1:])
	}
	markdownSection(out, "Destroyed and replaced", markdownChanges(r.Changes), changesRoom, "deployment")
	markdownSection(out, "Findings", findings, findingsRoom, "finding")
	markdownSection(out, "Not checked", unchecked, uncheckedRoom, "line")
	return nil
}

func markdownSection(out *bytes.Buffer, title string, items []string, room int, noun string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(out, "\n### %s\n\n", title)
	left := 0
	for _, item := range items {
		if len(item) > room {
			left++
			continue
		}
		room -= len(item)
		out.WriteString(item)
	}
	if left > 0 {
		fmt.Fprintf(out, "- and %s; `--format json` lists everything\n", Count(left, "more "+noun))
	}
}

// verdict holds whatever the flags, the config and ignore comments hide.
func (r *Report) verdict() string {
	isPartial := len(r.failures()) > 0 || slices.Contains(r.Judged, uncheckedRule)
	opening, subject := "", "This change"
	if isPartial {
		opening, subject = "Part of this change was not checked. ", "The rest"
	}
	switch {
	case len(r.Changes) > 0:
		return opening + subject + " " + effects(r.Changes) + "."
	case slices.ContainsFunc(r.Judged, func(rule string) bool { return rule != uncheckedRule }):
		return opening + subject + " may destroy or replace objects."
	default:
		return opening + subject + " destroys and replaces nothing."
	}
}

// effects returns words such as "destroys 2 objects and replaces 1".
func effects(changes []engine.Change) string {
	deleted := 0
	for _, c := range changes {
		if c.Action == "delete" {
			deleted++
		}
	}
	switch replaced := len(changes) - deleted; {
	case replaced == 0:
		return "destroys " + Count(deleted, "object")
	case deleted == 0:
		return "replaces " + Count(replaced, "object")
	default:
		return fmt.Sprintf("destroys %s and replaces %d", Count(deleted, "object"), replaced)
	}
}

// markdownChanges returns an item for each deployment.
func markdownChanges(changes []engine.Change) []string {
	var names, items []string
	byName := map[string][]engine.Change{}
	for _, c := range changes {
		if byName[c.Deployment] == nil {
			names = append(names, c.Deployment)
		}
		byName[c.Deployment] = append(byName[c.Deployment], c)
	}
	for _, name := range names {
		own, title := byName[name], "In "+code(name)
		if name == "." {
			title = "In the root module"
		}
		var item strings.Builder
		fmt.Fprintf(&item, "- %s, it %s:\n", title, effects(own))
		for i, c := range own {
			if i == maxObjects || item.Len() > changesRoom/2 {
				fmt.Fprintf(&item, "  - and %d more\n", len(own)-i)
				break
			}
			verb := "replace"
			if c.Action == "delete" {
				verb = "destroy"
			}
			fmt.Fprintf(&item, "  - **%s** %s: %s\n", verb, code(c.Address), why(c))
		}
		items = append(items, item.String())
	}
	return items
}

func why(c engine.Change) string {
	const most = 5
	var forces []string
	for _, name := range c.Forces[:min(len(c.Forces), most)] {
		forces = append(forces, code(name))
	}
	if len(c.Forces) > most {
		forces = append(forces, "...")
	}
	var reasons []string
	switch c.Rule {
	case "instance-shift":
		reasons = []string{"the instances shift"}
	case "missing-move":
		reasons = []string{"a `moved` block is missing"}
	case "resource-destroyed":
		reasons = []string{"the configuration no longer has it"}
	}
	if len(forces) > 0 {
		reasons = append(reasons, "forced by "+strings.Join(forces, ", "))
	}
	return cmp.Or(strings.Join(reasons, "; "), "forced by another change")
}

func (r *Report) markdownFinding(c cause, inFull bool) string {
	var item strings.Builder
	fmt.Fprintf(&item, "- **%s** %s at %s: %s\n", c.Severity, code(c.Rule), code(r.place(c.Range)), prose(c.Message))
	for _, line := range c.Details {
		fmt.Fprintf(&item, "  - %s\n", prose(line))
	}
	for _, line := range r.others(c) {
		fmt.Fprintf(&item, "  - also %s\n", prose(line))
	}
	if !inFull || c.Hint == "" {
		return item.String()
	}
	hint := r.hint(c)
	if len(hint) > maxHintLines {
		hint = append(hint[:maxHintLines], "...")
	}
	fmt.Fprintf(&item, "  - hint: %s\n", prose(hint[0]))
	for rest := hint[1:]; len(rest) > 0; {
		// The lines of code are those that are indented.
		n := slices.IndexFunc(rest, func(line string) bool { return line != "" && !strings.HasPrefix(line, "  ") })
		switch {
		case n == 0:
			fmt.Fprintf(&item, "  - %s\n", prose(rest[0]))
			n = 1
		case n < 0:
			n = len(rest)
			fallthrough
		default:
			item.WriteString(fenced(rest[:n]))
		}
		rest = rest[n:]
	}
	if fix := c.SafeFix(); fix != nil && !r.FixTried {
		fmt.Fprintf(&item, "  - `tfsteady --fix` will %s\n", prose(lowerFirst(fix.Title)))
	}
	return item.String()
}

// fenced returns indented lines as a block of code within a nested list item.
func fenced(lines []string) string {
	const margin = "    "
	var body strings.Builder
	for _, line := range lines {
		body.WriteString(strings.TrimRight(margin+textLine(strings.TrimPrefix(line, "  ")), " ") + "\n")
	}
	fence := margin + ticksFor(body.String(), 3)
	return fence + "hcl\n" + body.String() + fence + "\n"
}

var ticks = regexp.MustCompile("`+")

// ticksFor returns a run of backticks that is longer than any in text.
func ticksFor(text string, least int) string {
	for _, run := range ticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// code returns text as a code span, in which nothing is markup, a link or a mention.
func code(text string) string {
	text = textLine(text)
	fence := ticksFor(text, 1)
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

var (
	// token matches a word. One with a quoted string in it goes on to the end of that.
	token = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|\S)+`)
	// plainWord matches a word that no renderer takes for anything else.
	plainWord = regexp.MustCompile(`^(?:\(?[\pL\pN]+(?:['/-][\pL\pN]+)*|\.\.\.|=)\)?[,.;:]?$`)
	listMark  = regexp.MustCompile(`^\d+[.)]$`)
)

// prose returns a line in which every word that is not plain stands in a code span.
// Escaping would not do: code hosts find mentions, issues and links in escaped text.
func prose(line string) string {
	var words, pending []string
	flush := func(after string) {
		if len(pending) > 0 {
			words, pending = append(words, code(strings.Join(pending, " "))+after), nil
		}
	}
	for i, word := range token.FindAllString(shorten(line, maxTextLine), -1) {
		if plainWord.MatchString(word) && (i > 0 || !listMark.MatchString(word)) {
			flush("")
			words = append(words, word)
			continue
		}
		bare := strings.TrimRight(word, ",;:")
		if strings.Count(bare, ")") > strings.Count(strings.Join(pending, "")+bare, "(") {
			bare = strings.TrimSuffix(bare, ")")
		}
		bare = cmp.Or(bare, word)
		pending = append(pending, bare)
		if bare != word {
			flush(word[len(bare):])
		}
	}
	flush("")
	return strings.Join(words, " ")
}
