package template

import (
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// find returns the templates of a module that exists only in memory.
func find(t *testing.T, dir string, files map[string][]byte) *Set {
	t.Helper()
	loader := &scope.Loader{FS: vfs.NewOverlay(vfs.Disk{}, files), Fence: vfs.Fence{Roots: []string{dir}}}
	m, err := loader.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	frame, evaluator := scope.NewFrames(m, nil, nil)[0], eval.New()
	always := func(*analyzer.Block) analyzer.Presence { return analyzer.Presence{} }
	return Find(Env{Frame: frame, Presence: always, Listed: new(int), Read: m.ReadFile, Eval: evaluator.Value})
}

// FuzzFind puts a text in each place and dialect that a template can have. Every
// sequence must lie where it says, and escaping one must change only its signs.
func FuzzFind(f *testing.F) {
	places := []string{
		"locals {\n a = \"TEXT\"\n}\n",
		"locals {\n a = <<-E\nTEXT\nE\n}\n",
		"locals {\n a = templatefile(\"t\", { a = 1 })\n}\n",
		"data \"template_file\" \"t\" {\n template = \"TEXT\"\n vars = { a = 1 }\n}\n",
		"data \"template_file\" \"t\" {\n template = <<E\nTEXT\nE\n vars { \"a\" = 1 }\n}\n",
		"data \"template_file\" \"t\" {\n template = \"${file(\"t\")}\"\n vars { a = 1 }\n}\n",
		`{"data": {"template_file": {"t": {"template": "TEXT", "vars": {"a": 1}}}}}`,
	}
	for place := range places {
		f.Add(uint8(place), `é\n${a} $${a} $$${b} $$$${c} ${d:-${e}} %{f} %%{g} $a $$(h) ${1} \u0024{i}`)
	}
	dir := vfs.Resolve(vfs.Disk{}, vfs.Name(f.TempDir()))
	f.Fuzz(func(t *testing.T, place uint8, text string) {
		name, config := dir+"/main.tf", places[int(place)%len(places)]
		if config[0] == '{' {
			name += ".json"
		}
		files := map[string][]byte{name: []byte(strings.Replace(config, "TEXT", text, 1)), dir + "/t": []byte(text)}
		for _, template := range find(t, dir, files).Templates {
			for _, seq := range template.Sequences {
				src := files[seq.Range.Filename]
				if !seq.Range.CanSliceBytes(src) || seq.Range.Empty() || seq.Offset > len(template.Text) {
					t.Fatalf("%+v lies outside its text", seq)
				}
				if seq.Toggle.Text == "" {
					continue
				}
				toggled, err := edit.Splice(src, []analyzer.Edit{seq.Toggle})
				bare := strings.NewReplacer("$", "", "%", "").Replace
				if err != nil || seq.Kind <= analyzer.Mistyped && (len(toggled) == len(src) || bare(string(toggled)) != bare(string(src))) {
					t.Fatalf("%+v gives %q, %v", seq, toggled, err)
				}
			}
		}
	})
}
