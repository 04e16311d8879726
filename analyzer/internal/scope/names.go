package scope

import (
	"path"
	"strings"
)

// LockFile is the name of the dependency lock file.
const LockFile = ".terraform.lock.hcl"

// IsConfig reports whether Terraform or OpenTofu reads a file of this base name as
// configuration.
func IsConfig(base string) bool {
	ext := path.Ext(strings.TrimSuffix(base, ".json"))
	return (ext == ".tf" || ext == ".tofu") && !strings.HasPrefix(base, ".")
}

// IsValues reports whether a base name is that of a tfvars file.
func IsValues(base string) bool {
	return strings.HasSuffix(strings.TrimSuffix(base, ".json"), ".tfvars")
}

// IsAutoValues reports whether a tfvars file of this base name is loaded unasked.
func IsAutoValues(base string) bool {
	base = strings.TrimSuffix(base, ".json")
	return base == "terraform.tfvars" || (strings.HasSuffix(base, ".auto.tfvars") && !strings.HasPrefix(base, ".#") && !strings.HasPrefix(base, "._"))
}

// IsOverride reports whether a configuration file is merged over the others.
func IsOverride(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), ".json")
	stem = strings.TrimSuffix(stem, path.Ext(stem))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// IsLocalSource reports whether a module source is a path relative to the caller.
func IsLocalSource(source string) bool {
	source = strings.ReplaceAll(source, `\`, "/")
	return source == "." || source == ".." || strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// tofuTwin returns the name of the file that hides a .tf or .tf.json file.
func tofuTwin(base string) (string, bool) {
	if stem, ok := strings.CutSuffix(base, ".tf"); ok {
		return stem + ".tofu", true
	}
	stem, ok := strings.CutSuffix(base, ".tf.json")
	return stem + ".tofu.json", ok
}
