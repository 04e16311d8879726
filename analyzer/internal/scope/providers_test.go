package scope

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

func loadFiles(t *testing.T, files map[string]string) *Module {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	m, err := (&Loader{FS: vfs.Disk{}, Fence: vfs.Fence{Calls: true}}).Load(vfs.Name(dir))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestVersionConstraints(t *testing.T) {
	requires := func(entries string) string { return "terraform {\n required_providers {\n" + entries + "\n}\n}\n" }
	core := func(version string) string { return "terraform {\n required_version = \"" + version + "\"\n}\n" }
	backend := "terraform {\n backend \"local\" {}\n}\n"
	for name, tt := range map[string]struct {
		files     map[string]string
		aws, core string
	}{
		"a major version alone": {map[string]string{"a.tf": requires(`aws = "~> 4"`) + core("~> 1")}, "~> 4.0", "~> 1"},
		"among other clauses":   {map[string]string{"a.tf": requires(`aws = ">= 4.9,~>4 , != 4.10"`)}, ">= 4.9,~>4.0 , != 4.10", ""},
		"an override of an earlier block": {map[string]string{
			"a.tf": requires(`aws = { version = "~> 5.0" }`) + core(">= 1.5"), "z.tf": backend,
			"override.tf": requires(`aws = { version = "~> 4.0" }`) + core("0.14.0"),
		}, "~> 4.0", "0.14.0"},
		"an override of another provider": {map[string]string{
			"a.tf": requires("aws = \"~> 5.0\"\nrandom = \"2.0\"") + core(">= 1.5"), "override.tf": requires(`random = "3.0"`),
		}, "~> 5.0", ">= 1.5"},
		"the last override wins": {map[string]string{
			"a_override.tf": requires(`aws = "3.0"`), "b_override.tf": requires(`aws = "4.0"`),
		}, "4.0", ""},
		"an entry is replaced whole": {map[string]string{
			"a.tf": requires(`aws = { version = "~> 5.0" }`), "override.tf": requires(`aws = { source = "hashicorp/aws" }`),
		}, "", ""},
	} {
		m := loadFiles(t, tt.files)
		if aws, core := NewFrames(m, nil, nil)[0].ProviderVersions("aws"), m.RequiredVersion(); aws != tt.aws || core != tt.core {
			t.Errorf("%s: got %q and %q, want %q and %q", name, aws, core, tt.aws, tt.core)
		}
	}
}
