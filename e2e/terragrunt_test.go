//go:build tools

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Package terragrunt's own tests compare it with this recording.
func TestRecordedTerragruntInputs(t *testing.T) {
	name := filepath.Join(checkout(t), "analyzer", "internal", "terragrunt", "testdata", "units.txtar")
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	content := files{}
	for _, f := range archive.Files {
		content[f.Name] = string(f.Data)
	}
	w := newRepo(t, content)
	w.env = append(w.env, "STAGE=prod", "EMPTY=", "TG_TF_PATH="+tool(t, "tofu"), "TG_NON_INTERACTIVE=true")
	for i, f := range archive.Files {
		if path.Base(f.Name) != "want.json" {
			continue
		}
		state := w.path(f.Name + ".tfstate")
		w.in(path.Dir(f.Name)).must("terragrunt", "run", "--", "apply", "-auto-approve", "-state="+state)
		var applied struct {
			Outputs map[string]struct{ Value json.RawMessage }
		}
		var compact bytes.Buffer
		err := json.Unmarshal([]byte(w.read(f.Name+".tfstate")), &applied)
		if err = errors.Join(err, json.Compact(&compact, applied.Outputs["seen"].Value)); err != nil {
			t.Fatal(f.Name, err)
		}
		seen := strings.ReplaceAll(compact.String(), filepath.ToSlash(w.dir), "ROOT") + "\n"
		if archive.Files[i].Data = []byte(seen); !*record && seen != string(f.Data) {
			t.Errorf("%s: Terragrunt now gives %s", f.Name, seen)
		}
	}
	if *record {
		if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
