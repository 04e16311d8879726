package deploy_test

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/cli"
)

var fence = regexp.MustCompile("(?s)```(?:hcl file=(\\S+)|console)\n(.*?)```")

// The page's files are written in order, and each command must print what follows it.
func TestManual(t *testing.T) {
	page, err := os.ReadFile("../../../docs/deployments.md")
	if err != nil {
		t.Fatal(err)
	}
	dir, commands := repository(t, files{"README.md": "estate"}), 0
	t.Chdir(dir)
	t.Setenv("TF_WORKSPACE", "")
	for _, block := range fence.FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r", ""), -1) {
		if block[1] != "" {
			write(t, dir, files{block[1]: block[2]}, "")
			continue
		}
		commands++
		command, want, _ := strings.Cut(block[2], "\n")
		var out bytes.Buffer
		cli.Run(t.Context(), cli.Streams{Stdout: &out, Stderr: &out}, nil, strings.Fields(command)[2:])
		if out.String() != want {
			t.Errorf("%s printed:\n%swant:\n%s", command, &out, want)
		}
	}
	if commands == 0 {
		t.Error("the page has no command")
	}
}
