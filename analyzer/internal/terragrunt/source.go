package terragrunt

import (
	"path/filepath"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Code says where a unit's Terraform files are.
type Code struct {
	// Module is their real directory, or "" if that is not known to be in the repository.
	Module string
	// Remote is the source of code that is elsewhere. In its credentials or its query, a *
	// stands for what is unknown or not to be printed.
	Remote string
	// Doubt, if set, is why neither is known.
	Doubt *value.Cause
	// InPlace is set if the unit has no source, so that Module is its own directory.
	// Generates is set if it then has a generate block, which may hold all of its code.
	InPlace, Generates bool
}

// code resolves the source, which is relative to the unit wherever it is written.
func (e *evaluation) code() Code {
	setting := e.unit.setting("terraform.source", source)
	switch {
	case e.result.Err != nil:
		return Code{}
	case setting == nil || setting.Kind() == value.Null:
		return Code{Module: e.home.Dir, InPlace: true, Generates: len(e.unit.top.Nested("generate")) > 0}
	}
	text := e.text("terraform.source", setting)
	if location, _, _ := strings.Cut(strings.TrimPrefix(text, "file://"), "?"); location != "" {
		name := vfs.Locate(e.home.Dir, location)
		dir, err := e.home.RealPath(name)
		if err == nil {
			return Code{Module: dir}
		}
		if scope.IsLocalSource(location) || filepath.IsAbs(location) {
			missing := e.unreadable(name, err)
			e.unresolved("terraform.source", missing)
			return doubtful(missing)
		}
	}
	text = outline(setting, maxNesting)
	if remote := scope.ParseSource(text); strings.Contains(remote.Package+remote.Subdir, hole) || scope.IsLocalSource(text) {
		return doubtful(setting)
	}
	return Code{Remote: text}
}

func doubtful(source *value.Value) Code {
	if causes := source.Causes(); len(causes) > 0 {
		return Code{Doubt: &causes[0]}
	}
	return Code{}
}

const hole = "*"

// outline returns a string, with a hole for each part that is unknown or not to be printed.
func outline(v *value.Value, depth int) string {
	parts := v.Parts()
	switch {
	case v.Known() && v.Printable():
		return v.Text()
	case parts == nil || depth == 0:
		return hole
	}
	var text strings.Builder
	for _, part := range parts {
		if text.Len() > maxOutline {
			return hole
		}
		text.WriteString(outline(part, depth-1))
	}
	return text.String()
}

const maxOutline = 2000
