//go:build tools && linux

package e2e

import (
	"flag"
	"path/filepath"
	"testing"
)

var screenshot = flag.String("screenshot", "", "the absolute path for a picture of VS Code's quick fix, or of its failure")

// TestVSCode needs the packages of editors/vscode, which .ci/run installs.
func TestVSCode(t *testing.T) {
	w := deployedForEditors(t)
	w.write(files{
		".vscode/settings.json": `{"tfsteady.path": "./named-by-the-workspace"}`,
		"boot.tf":               "output \"boot\" {\n  value = templatefile(\"${path.module}/boot.tftpl\", {})\n}\n",
		"boot.tftpl":            "#!/bin/sh\n",
	})
	w.install()
	extension := &workspace{t: t, dir: filepath.Join(checkout(t), "editors", "vscode"), env: w.env}
	extension.must("npm", "run", "package")

	// VS Code and the browser get a network with nothing but loopback.
	r := extension.run("unshare", "--map-root-user", "--net", "sh", "-ec", `ip link set lo up; exec "$@"`, "sh",
		"node", "--experimental-strip-types", "test/drive.mts", "tfsteady.vsix", w.dir, t.TempDir(), *screenshot)
	wantRun(t, r, 0, "all steps passed")
	wantRepaired(t, w)
}
