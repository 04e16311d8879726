package template

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

func TestWhatIsNotCheckedIsSaid(t *testing.T) {
	dir := vfs.Resolve(vfs.Disk{}, vfs.Name(t.TempDir()))
	config := "locals {\n a = [" + strings.Repeat(`templatefile("t", { a = 1 }),`, 100) + "]\n}\n"
	for want, text := range map[string]string{
		"lone carriage returns": "a\r${b}",
		"UTF-16":                "\xff\xfe$\x00",
		"nesting limit":         "${" + strings.Repeat("(", 2000),
		"has no partner":        "%{ endfor }",
		"runs of dollar signs":  strings.Repeat("$ ", maxMarks+1),
		"path is not known":     `${templatefile(b, {})}`,
		"template sequences":    strings.Repeat("${a}", maxListed/99),
	} {
		set := find(t, dir, map[string][]byte{dir + "/main.tf": []byte(config), dir + "/t": []byte(text)})
		said := fmt.Sprint(set.Notices)
		for _, invalid := range set.Invalid {
			said += invalid.Err.Message
		}
		if !strings.Contains(said, want) {
			t.Errorf("got %.200q, want %q", said, want)
		}
	}
}

func TestLongChainOfLocalsIsSaid(t *testing.T) {
	dir := vfs.Resolve(vfs.Disk{}, vfs.Name(t.TempDir()))
	for _, call := range []string{`templatefile(local.l0, {})`, `templatefile("t", local.l0)`} {
		var config strings.Builder
		for i := range maxSteps + 1 {
			fmt.Fprintf(&config, " l%d = local.l%d\n", i, i+1)
		}
		set := find(t, dir, map[string][]byte{dir + "/main.tf": []byte("locals {\n" + config.String() + " a = " + call + "\n}\n"), dir + "/t": nil})
		if said := fmt.Sprint(set.Notices); !strings.Contains(said, "limit of 64 local values") {
			t.Errorf("%s: got %q", call, said)
		}
	}
}
