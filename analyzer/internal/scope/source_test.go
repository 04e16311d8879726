package scope

import "testing"

// The second of each pair that is alike is what init records for the first.
func TestParseSource(t *testing.T) {
	for _, tt := range []struct {
		a, b  string
		alike bool
	}{
		{"git@git.invalid:org/mods.git//sub?ref=net/v1", "git::ssh://git@git.invalid/org/mods.git//sub?ref=net%2Fv1", true},
		{"git::git@git.invalid:org/mods.git?ref=v1&depth=1", "git::ssh://git@git.invalid/org/mods.git?depth=1&ref=v1", true},
		{"git@git.invalid:/org/mods.git", "git::ssh://git@git.invalid/org/mods.git", true},
		{"git::https://git.invalid/org/mods.git//sub/?ref=v1", "git::https://git.invalid/org/mods.git//sub?ref=v1", true},
		{"git::https://git.invalid/org/mods.git//?ref=v1", "git::https://git.invalid/org/mods.git?ref=v1", true},
		{"git::https://git.invalid/org/mods.git//./sub", "git::https://git.invalid/org/mods.git//sub", true},
		{"github.com/org/mods/sub?ref=v1", "git::https://github.com/org/mods.git//sub?ref=v1", true},
		{"github.com/org/mods.git///sub", "git::https://github.com/org/mods.git///sub", true},
		{"/srv/mods", "file:///srv/mods", true},
		{"git::/srv/mods//sub", "git::file:///srv/mods//sub", true},
		{"Azure/network/azurerm//modules/a", "registry.terraform.io/Azure/network/azurerm//modules/a", true},
		{"org/vpc/aws", "registry.opentofu.org/org/vpc/aws", true},
		{"mods.s3-eu-west-1.amazonaws.com/a.zip", "s3::https://s3-eu-west-1.amazonaws.com/mods/a.zip", true},
		{"org/vpc/aws", "registry.terraform.io/my-org/vpc/aws", false},
		{"org/vpc/aws", "registry.invalid/org/vpc/aws", false},
		{"github.com/org/mods?ref=a", "github.com/org/mods?ref=A", false},
		{"github.com/org/mods?ref=v1", "github.com/org/mods", false},
		{"github.com/org/mods//a", "github.com/org/mods//b", false},
	} {
		if a, b := ParseSource(tt.a), ParseSource(tt.b); (a == b) != tt.alike {
			t.Errorf("%s is %+v, and %s is %+v", tt.a, a, tt.b, b)
		}
	}
}
