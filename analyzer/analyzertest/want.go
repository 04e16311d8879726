package analyzertest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/position"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

var wantComment = regexp.MustCompile("(?:#|//) *want(\\+\\d+)? +([\"`].*)")

// A want is one pattern of a comment.
type want struct {
	place   string
	pattern *regexp.Regexp
}

func (c *fixture) place(name string, line int) string {
	return fmt.Sprintf("%s:%d", c.path(name), line)
}

func (c *fixture) wants() []want {
	c.t.Helper()
	var all []want
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		if strings.HasSuffix(name, ".golden") {
			continue
		}
		for i, line := range strings.Split(string(c.files[name]), "\n") {
			match := wantComment.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			down, _ := strconv.Atoi(match[1])
			patterns, err := parsePatterns(match[2])
			if err != nil {
				c.t.Errorf("%s: bad want comment: %v", c.place(name, i+1), err)
			}
			for _, pattern := range patterns {
				all = append(all, want{c.place(name, i+1+down), pattern})
			}
		}
	}
	return all
}

// parsePatterns reads the strings that text starts with. What follows them, such
// as the end of the JSON string that holds the comment, is ignored.
func parsePatterns(text string) ([]*regexp.Regexp, error) {
	var patterns []*regexp.Regexp
	for {
		quoted, err := strconv.QuotedPrefix(text)
		if err != nil {
			return patterns, fmt.Errorf("%s is no Go string", text)
		}
		source, _ := strconv.Unquote(quoted)
		pattern, err := regexp.Compile(source)
		if err != nil {
			return patterns, err
		}
		patterns = append(patterns, pattern)
		rest := text[len(quoted):]
		text = strings.TrimLeft(rest, " \t")
		if text == rest || text == "" || (text[0] != '"' && text[0] != '`') {
			return patterns, nil
		}
	}
}

func describe(f engine.Finding) string {
	return fmt.Sprintf("%s: %s [%s]", f.Severity, f.Message, f.Rule)
}

func (c *fixture) placeOf(result *engine.Result, f engine.Finding) string {
	name := f.Range.Filename
	return c.place(vfs.Resolve(vfs.Disk{}, name), position.New(result.Sources[name]).Position(f.Range.Start.Byte).Line)
}

func (c *fixture) matchWants(result *engine.Result) {
	c.t.Helper()
	wants := c.wants()
	for _, f := range result.Findings {
		place, text := c.placeOf(result, f), describe(f)+"\n"+f.Hint
		if i := slices.IndexFunc(wants, func(w want) bool { return w.place == place && w.pattern.MatchString(text) }); i >= 0 {
			wants = slices.Delete(wants, i, i+1)
		} else {
			c.t.Errorf("%s: unexpected %s", place, text)
		}
		if f.Hint == "" {
			c.t.Errorf("%s: no hint for %s", place, describe(f))
		}
	}
	for _, w := range wants {
		c.t.Errorf("%s: no finding matches %#q", w.place, w.pattern)
	}
}
