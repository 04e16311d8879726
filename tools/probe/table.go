package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// A history holds the entries of one type: by major version, then by path.
type history map[string]map[string]entry

// writeTable writes a line for each type in the reports, which are given as MAJOR=FILE.
func writeTable(out io.Writer, sources []string) error {
	types := map[string]history{}
	for _, source := range sources {
		major, path, _ := strings.Cut(source, "=")
		if len(major) != 1 {
			return fmt.Errorf("%s: want a major version of one digit, and a file", source)
		}
		reports, err := readReports(path)
		if err != nil {
			return err
		}
		for typ, r := range reports {
			if types[typ] == nil {
				types[typ] = history{}
			}
			types[typ][major] = conclude(r)
		}
	}
	w := bufio.NewWriter(out)
	for _, typ := range slices.Sorted(maps.Keys(types)) {
		fmt.Fprintln(w, typ, types[typ].line())
	}
	return w.Flush()
}

func (h history) line() string {
	majors := slices.Sorted(maps.Keys(h))
	var paths []string
	// forcing holds the blocks with something in them that may force replacement.
	forcing, renews := map[string]bool{}, false
	for _, entries := range h {
		for path, e := range entries {
			paths = append(paths, path)
			renews = renews || (e.kind == "-" && *e.text != "*")
			for block := parent(path); block != "" && e.effects.forcing(); block = parent(block) {
				forcing[block] = true
			}
			forcing[path] = forcing[path] || e.effects.forcing()
		}
	}
	fields := []string{strings.Join(majors, "")}
	for _, path := range sortedOnce(paths) { // a dot sorts before the characters of names
		// The members of a harmless block are left out, unless updates have consequences.
		if block := parent(path); block == "" || forcing[block] || renews {
			name := strings.Repeat(".", strings.Count(path, ".")) + path[strings.LastIndex(path, ".")+1:]
			fields = append(fields, name+":"+h.variants(path, majors))
		}
	}
	return strings.Join(fields, " ")
}

func parent(path string) string { return path[:max(0, strings.LastIndex(path, "."))] }

// variants writes each distinct entry of a member after the versions that have it.
func (h history) variants(path string, majors []string) string {
	having := map[string]string{}
	for _, major := range majors {
		if e, ok := h[major][path]; ok {
			having[e.String()] += major
		}
	}
	var variants []string
	for text, some := range having {
		if len(some) == len(majors) {
			return text
		}
		variants = append(variants, some+text)
	}
	return strings.Join(sortedOnce(variants), "|")
}

func (e entry) String() string {
	text := e.kind + e.effects.String() + e.flags
	switch {
	case e.text == nil:
		return text
	case e.kind == "-":
		return text + "=" + *e.text
	default:
		return text + "=" + url.PathEscape(*e.text)
	}
}
