package scope

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Source is the address of a remote module, in a form that all its spellings
// share. Init records another spelling than the configuration has.
type Source struct {
	// Package is what is downloaded: a host and a path, or an absolute path.
	Package string
	// Subdir is the module's directory in the package, or "".
	Subdir string
	// Query holds the parameters, such as ref, in order.
	Query string
}

var (
	// sourcePrefix matches a forced getter, a scheme and a user.
	sourcePrefix = regexp.MustCompile(`^(?:[A-Za-z0-9]+::)?(?:[A-Za-z][A-Za-z0-9+]*://)?(?:[^/@]+@)?`)
	// bucketHost matches an S3 host that starts with the bucket's name.
	bucketHost = regexp.MustCompile(`^([^.]+)\.(s3[^/]*\.amazonaws\.com)$`)
)

// ParseSource reads a source that is not local.
func ParseSource(text string) Source {
	var s Source
	text, s.Query, _ = strings.Cut(text, "?")
	if query, err := url.ParseQuery(s.Query); err == nil {
		s.Query = query.Encode()
	}
	prefix := sourcePrefix.FindString(text)
	text, s.Subdir, _ = strings.Cut(text[len(prefix):], "//")
	if strings.Contains(prefix, "@") && !strings.Contains(prefix, "://") {
		text = strings.Replace(text, ":", "/", 1) // user@host:path
	}
	parts := strings.Split(path.Clean(text), "/")
	parts[0] = strings.ToLower(parts[0])
	switch host := parts[0]; {
	case slices.Contains([]string{"registry.terraform.io", "registry.opentofu.org"}, host):
		parts = parts[1:] // each tool has its own default
	case prefix == "" && len(parts) > 3 && (host == "github.com" || host == "bitbucket.org"):
		parts, s.Subdir = parts[:3], path.Join(path.Join(parts[3:]...), s.Subdir)
	default:
		parts[0] = bucketHost.ReplaceAllString(host, "$2/$1")
	}
	s.Package = strings.TrimSuffix(strings.Join(parts, "/"), ".git")
	if prefix == "" && len(parts) == 3 && !strings.Contains(parts[0], ".") && parts[0] != "" {
		s.Package = strings.ToLower(s.Package) // a registry ignores case
	}
	s.Subdir = strings.TrimPrefix(path.Clean("/"+s.Subdir), "/")
	return s
}
