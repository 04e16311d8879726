package script

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A command starts a line, or follows an operator, a keyword or the pattern of a
// case. In a URL's a=1&b=2 or a call's f(a=1) none does.
const commandStart = `(?m)(?:^|;|&&|\|\||[&|)]\s|(?:^|[\s$(])\(|\)\s*\{|\b(?:then|do|else|while|if)\s)[ \t]*`

// assignments match the names that a shell, JavaScript or PowerShell sets, and the value.
var assignments = []*regexp.Regexp{
	regexp.MustCompile(commandStart + `(?:(?:export|local|readonly|declare|typeset)(?: +-\w+)* +)?(\w+)(?:\[[^]\n]*\])?\+?=((?:[^=;&\n][^;&\n]*)?)`),
	regexp.MustCompile(commandStart + `(?:export|local|readonly|declare|typeset) +\w+=(?:"[^"\n]*"|[^\s"'(]*) +(\w+)=([^;\n]*)`),
	regexp.MustCompile(commandStart + `(?:for|select) +(\w+) +in\b([^;\n]*)`),
	regexp.MustCompile(commandStart + `(?:IFS=\S* +)?read(?: +-[rse]*[pdtn] *(?:"[^"\n]*"|'[^'\n]*'|\d+)| +-[rsea]+)*((?: +\w+)+)()`),
	regexp.MustCompile(commandStart + `(?:(?:mapfile|readarray)(?: +-t)?|getopts +\S+|printf +-v) +(\w+)()`),
	regexp.MustCompile(commandStart + `(?:(?:const|let|var) +|\$)(\w+) *(?:=| of | in )((?:[^=;\n][^;\n]*)?)`),
}

var (
	commentLine  = regexp.MustCompile(`(?m)^[ \t]*(#|//).*`)
	listItem     = regexp.MustCompile(`(?m)^[ \t]*- `)
	heredocStart = regexp.MustCompile(`(?:^|[^<])<<-? *['"\\]?([A-Za-z_]\w*)`)
	// A line that goes on with the arguments of a command.
	continuation = regexp.MustCompile(`[^&|;\s][ \t]*\\\r?\n[ \t]*$`)
	declaration  = regexp.MustCompile(`^\s*(export|local|readonly|declare|typeset)\s`)
)

// maxScriptBytes bounds the text that is searched for assignments, which takes about
// two seconds a megabyte. In a longer one, no name is escaped without a person.
const maxScriptBytes = 256 << 10

// Assigns reports whether the script sets a variable that a sequence could read.
// What a heredoc sets is text for another file, and counts only inside that heredoc.
func (s *Script) Assigns(name string, seq analyzer.Sequence) bool {
	if s.assigned == nil && len(s.Text) <= maxScriptBytes {
		s.findAssignments()
	}
	places := s.assigned[name]
	_, outside := slices.BinarySearch(places, 0)
	_, beside := slices.BinarySearch(places, s.heredocAt(seq.Offset))
	return outside || beside
}

// InHeredoc reports whether a sequence is in one of the script's own heredocs.
func (s *Script) InHeredoc(seq analyzer.Sequence) bool { return s.heredocAt(seq.Offset) > 0 }

// heredocAt returns a number for the heredoc that holds an offset, or 0.
func (s *Script) heredocAt(offset int) int {
	if s.heredocs == nil {
		s.findHeredocs()
	}
	n := sort.SearchInts(s.heredocs, offset+1)
	return n * (n % 2)
}

func (s *Script) findHeredocs() {
	s.heredocs = []int{}
	for at := 0; ; {
		match := heredocStart.FindStringSubmatchIndex(s.Text[at:])
		if match == nil {
			return
		}
		start := at + match[1]
		at = heredocEnd(s.Text, start, s.Text[at+match[2]:at+match[3]])
		s.heredocs = append(s.heredocs, start, at)
	}
}

// findAssignments leaves out a name that is first set as NAME=${NAME}: that is how a
// script takes over a value that Terraform was meant to fill in.
func (s *Script) findAssignments() {
	blank := func(text string) string { return strings.Repeat(" ", len(text)) }
	text := commentLine.ReplaceAllStringFunc(s.Text, blank)
	if strings.HasPrefix(strings.TrimSpace(s.Text), "#cloud-config") && strings.Contains(text, "cmd:") {
		text = listItem.ReplaceAllStringFunc(text, blank) // its commands are the items of a list
	}
	s.assigned = map[string][]int{}
	copied := map[string]bool{}
	for _, form := range assignments {
		for _, match := range form.FindAllStringSubmatchIndex(text, -1) {
			if !startsCommand(text[max(0, match[2]-500):match[2]]) {
				continue
			}
			value := strings.ReplaceAll(text[match[4]:match[5]], " ", "")
			for name := range strings.FieldsSeq(text[match[2]:match[3]]) {
				copied[name] = copied[name] || (s.assigned[name] == nil && strings.Contains(value, "${"+name+"}"))
				s.assigned[name] = append(s.assigned[name], s.heredocAt(match[2]))
			}
		}
	}
	for name, places := range s.assigned {
		slices.Sort(places)
		if copied[name] {
			delete(s.assigned, name)
		}
	}
}

// startsCommand rules out, by the text before it, a name=value that is only part of
// a connection string or one more argument.
func startsCommand(before string) bool {
	if line := before[strings.LastIndexByte(before, '\n')+1:]; strings.HasSuffix(line, ";") {
		return strings.Count(line, `"`)%2 == 0 && strings.Count(line, "'")%2 == 0
	}
	if at := continuation.FindStringIndex(before); at != nil {
		return declaration.MatchString(before[strings.LastIndexByte(before[:at[0]], '\n')+1:])
	}
	return true
}
