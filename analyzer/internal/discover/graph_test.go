package discover

import "testing"

func TestComputesSource(t *testing.T) {
	for src, want := range map[string]bool{
		"module \"a\" {\n  source = \"./${var.x}\"\n}\n":                                          true,
		"module a {\n  source = local.x\n}\n":                                                     true,
		"module \"a\" {\ntags = {\n}\nsource = var.x\n}\n":                                        true,
		"module \"a\" {\n  source   = \"./a\"\n  resource = var.x\n}\n":                           false,
		"module \"a\" {\n  source = \"./a\"\n}\nresource \"b\" \"c\" {\n  source = var.file\n}\n": false,
	} {
		if got := computesSource(configFile{realName: "main.tf", src: []byte(src)}); got != want {
			t.Errorf("%q: got %t", src, got)
		}
	}
}
