package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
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

// Read returns the fingerprints that a baseline file records.
func Read(fsys vfs.FS, name string) (map[string]bool, error) {
	src, err := vfs.ReadFileUpTo(fsys, name, maxFileSize)
	if err != nil {
		return nil, vfs.Reason(err)
	}
	var doc struct {
		Version  int
		Findings []struct{ Fingerprint string }
	}
	// The decoder's own message could quote a file that is not ours to print.
	if json.Unmarshal(bytes.TrimPrefix(src, []byte("\ufeff")), &doc) != nil || doc.Version == 0 {
		return nil, errors.New("it is not a baseline; write one with --write-baseline")
	}
	if doc.Version != version {
		return nil, fmt.Errorf("it has version %d, and this tfsteady reads version %d; upgrade, or write it again with --write-baseline", doc.Version, version)
	}
	known := make(map[string]bool, len(doc.Findings))
	for _, f := range doc.Findings {
		known[f.Fingerprint] = true
	}
	return known, nil
}

// Write replaces a baseline file with stamped findings, sorted and one to a line.
func (id Identity) Write(name string, findings []engine.Finding) error {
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
