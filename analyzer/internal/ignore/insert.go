package ignore

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/position"
)

// Insert returns the edit that puts an ignore comment for a rule on a line of its
// own above the block or argument that starts at item. It reports false for a
// JSON file, which has no comments.
func Insert(src []byte, item hcl.Range, rule string) (analyzer.Edit, bool) {
	return insert(src, item, keyword+" "+rule)
}

// InsertForFile is like Insert, for an ignore-file comment at the top of a file.
func InsertForFile(src []byte, name, rule string) (analyzer.Edit, bool) {
	return insert(src, hcl.Range{Filename: name}, keyword+"-file "+rule)
}

func insert(src []byte, above hcl.Range, comment string) (analyzer.Edit, bool) {
	if strings.HasSuffix(above.Filename, ".json") {
		return analyzer.Edit{}, false
	}
	lines := position.New(src)
	start, end := lines.Line(lines.Position(above.Start.Byte).Line)
	indent := src[start : end-len(bytes.TrimLeft(src[start:end], " \t"))]
	at := hcl.Pos{Byte: start}
	return analyzer.Edit{
		Range: hcl.Range{Filename: above.Filename, Start: at, End: at},
		Text:  edit.MatchLineEndings(src, start, string(indent)+"# "+comment+"\n"),
	}, true
}
