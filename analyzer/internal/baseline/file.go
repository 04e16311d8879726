package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const (
	// version is that of the file format and of the fingerprints in it.
	version = 1
	// maxFileSize holds about 300,000 findings.
	maxFileSize = 64 << 20
)

// An entry is one recorded finding. Only the fingerprint is compared; the rest is
// for whoever reviews the file, and holds nothing that moves with unrelated edits.
type entry struct {
	File        string `json:"file"`
	Address     string `json:"address"`
	Rule        string `json:"rule"`
	Fingerprint string `json:"fingerprint"`
}

var errNotBaseline = errors.New("it is not a baseline")

// Read returns the fingerprints that a baseline file records. No error advises writing
// the file anew, since that would accept every finding that has come up since.
func Read(fsys vfs.FS, name string) (map[string]bool, error) {
	src, err := vfs.ReadFileUpTo(fsys, name, maxFileSize)
	if err != nil {
		return nil, vfs.Reason(err)
	}
	src = bytes.TrimPrefix(src, []byte("\ufeff"))
	if !isBaseline(src) {
		return nil, whyNot(src)
	}
	var doc struct {
		Version  int
		Findings []struct{ Fingerprint string }
	}
	// Deleting the last entry leaves a comma behind.
	if at := strayComma.FindIndex(src); at != nil {
		src = slices.Concat(src[:at[0]], []byte(" "), src[at[0]+1:])
	}
	err = json.Unmarshal(src, &doc)
	if doc.Version != version && (err == nil || doc.Version > version) {
		return nil, fmt.Errorf("it has version %d, and this tfsteady reads version %d; upgrade tfsteady", doc.Version, version)
	}
	if err != nil {
		return nil, explain(src, err)
	}
	known := make(map[string]bool, len(doc.Findings))
	for _, f := range doc.Findings {
		known[f.Fingerprint] = true
	}
	return known, nil
}

var (
	strayComma = regexp.MustCompile(`,\s*\]\s*(,\s*"version"\s*:\s*\d+\s*)?\}\s*$`)
	conflict   = regexp.MustCompile(`(?m)^(<{7} |={7}\r?$|>{7} )`)
	// opening matches how a baseline starts, in either order of its keys.
	opening = regexp.MustCompile(`^(<{7} .*)?\s*\{\s*("version"\s*:\s*\d+\s*,?\s*(\}|$|"findings")|"findings"\s*:\s*\[)`)
)

// isBaseline reports whether src is meant for a baseline, even a broken one.
func isBaseline(src []byte) bool {
	var keys map[string]json.RawMessage
	if json.Unmarshal(src, &keys) == nil {
		return keys["version"] != nil && (keys["findings"] != nil || len(keys) == 1)
	}
	return opening.Match(src)
}

// isOnlyBaseline leaves out a JSON report, which can be read as a baseline but holds more.
func isOnlyBaseline(src []byte) bool {
	var keys map[string]json.RawMessage
	if json.Unmarshal(src, &keys) == nil {
		return len(keys) == 2 && keys["version"] != nil && keys["findings"] != nil
	}
	return opening.Match(src)
}

func whyNot(src []byte) error {
	switch {
	case len(bytes.TrimSpace(src)) == 0:
		return errors.New("it is empty")
	case bytes.HasPrefix(src, []byte("\xff\xfe")) || bytes.HasPrefix(src, []byte("\xfe\xff")):
		return errors.New("it is saved as UTF-16; save it as UTF-8")
	default:
		return errNotBaseline
	}
}

// explain names the line and the cause of a fault. The decoder's own message would quote the file.
func explain(src []byte, err error) error {
	var (
		syntaxErr *json.SyntaxError
		typeErr   *json.UnmarshalTypeError
	)
	at, cause := len(src), "it is not valid JSON"
	switch marker := conflict.FindIndex(src); {
	case marker != nil:
		at, cause = marker[0], "a merge conflict is not resolved; keep the entries of both sides"
	case errors.As(err, &typeErr):
		at, cause = int(typeErr.Offset)-1, "a value has the wrong type"
	case errors.As(err, &syntaxErr):
		at = max(0, int(syntaxErr.Offset)-1)
		before, next := bytes.TrimRight(src[:at], " \t\r\n"), src[at]
		switch {
		case errors.Is(json.NewDecoder(bytes.NewReader(src)).Decode(new(any)), io.ErrUnexpectedEOF):
			cause = "the file ends before its brackets are closed"
		case bytes.HasSuffix(before, []byte(",")) && strings.IndexByte(",]}", next) >= 0:
			at, cause = len(before)-1, "there is a comma too many"
		case next == ',':
			cause = "there is a comma too many"
		case next == '{' || next == '"':
			at, cause = len(before)-1, "a comma is missing"
		case next == '#' || next == '/':
			cause = "JSON has no comments"
		}
	}
	return fmt.Errorf("line %d: %s", 1+bytes.Count(src[:max(0, at)], []byte("\n")), cause)
}

// CheckReplaceable fails unless a file is absent, empty or a baseline, which may be broken.
// A name that Terraform would load never passes.
func CheckReplaceable(fsys vfs.FS, name string) error {
	src, err := vfs.ReadFileUpTo(fsys, name, maxFileSize)
	base := path.Base(name)
	switch {
	case scope.IsConfig(base) || scope.IsValues(base) || strings.HasSuffix(base, ".tfstate") || strings.HasSuffix(base, ".hcl"):
		return errors.New("that is the name of a Terraform file; --write-baseline takes the baseline's name first, as in .tfsteady-baseline.json")
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return vfs.Reason(err)
	case len(bytes.TrimSpace(src)) > 0 && !isOnlyBaseline(bytes.TrimPrefix(src, []byte("\ufeff"))):
		return fmt.Errorf("%w, and --write-baseline replaces nothing else", errNotBaseline)
	default:
		return nil
	}
}

// Write replaces a baseline file with stamped findings, sorted and one to a line.
func (id Identity) Write(fsys vfs.FS, name string, findings []engine.Finding) error {
	if err := CheckReplaceable(fsys, name); err != nil {
		return err
	}
	entries := make([]entry, len(findings))
	for i, f := range findings {
		entries[i] = entry{vfs.Rel(id.Root, f.Range.Filename), f.Address, f.Rule, f.Fingerprint}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Address, b.Address), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	out := fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"findings\": [", version)
	for i, e := range entries {
		line, err := json.Marshal(e)
		if err != nil {
			return err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, "\n    %s", line)
	}
	return vfs.Reason(replace(vfs.OSPath(name), append(out, "\n  ]\n}\n"...)))
}

// replace leaves the old file whole if the new one cannot be written. It replaces
// a link and does not write through it, since the link may lead anywhere.
func replace(osPath string, content []byte) error {
	if info, err := os.Stat(osPath); err == nil && !info.Mode().IsRegular() {
		return vfs.ErrNotRegular
	}
	temp, err := os.CreateTemp(filepath.Dir(osPath), ".tfsteady-*.tmp")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.Write(content)
	if err = cmp.Or(err, temp.Chmod(0o644), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), osPath)
}
