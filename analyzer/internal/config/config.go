// Package config reads .tfsteady.hcl files and combines them with the flags that
// choose rules. A module is governed by one file, the nearest; files do not merge.
package config

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// FileName is the base name of a config file.
const FileName = ".tfsteady.hcl"

// Never is the threshold that no finding reaches.
const Never = analyzer.Error + 1

// A Config holds the settings for one module. The zero Config is the default.
type Config struct {
	// FailOn is the least severity that fails a run, or zero if it is not set.
	FailOn analyzer.Severity
	// File is the config file, or "". Baseline is the file that it names, or "".
	File, Baseline string
	// Foreign are the rules that it names and this build lacks.
	Foreign []string
	// Deployments are in the order of their blocks.
	Deployments []Deployment

	dir           string
	exclude       []string
	rules         map[string]ruleConfig
	only, disable []string
}

type ruleConfig struct {
	off      bool
	severity analyzer.Severity
	exclude  []string
}

// Enabled reports whether a rule's findings are wanted.
func (c *Config) Enabled(rule string) bool {
	switch {
	case slices.Contains(c.disable, rule):
		return false
	case len(c.only) > 0:
		return slices.Contains(c.only, rule)
	default:
		return !c.rules[rule].off
	}
}

// Severity returns the severity of a finding that the rule reported at own. A
// setting below the rule's default lowers its findings and never raises one.
func (c *Config) Severity(rule *analyzer.Rule, own analyzer.Severity) analyzer.Severity {
	switch set := c.rules[rule.Name].severity; {
	case set == 0:
		return own
	case set < rule.Severity:
		return min(set, own)
	default:
		return set
	}
}

// Excludes reports whether a file or directory is left out for every rule.
func (c *Config) Excludes(name string) bool { return c.matches(c.exclude, name) }

// ExcludesFor reports whether a file or directory is left out for one rule.
func (c *Config) ExcludesFor(rule, name string) bool {
	return c.Excludes(name) || c.matches(c.rules[rule].exclude, name)
}

// matches reports whether a glob matches name or a directory above it.
func (c *Config) matches(globs []string, name string) bool {
	if len(globs) == 0 || name == "" {
		return false
	}
	for rel := vfs.Rel(c.dir, name); rel != path.Dir(rel) && path.Base(rel) != ".."; rel = path.Dir(rel) {
		if slices.ContainsFunc(globs, func(glob string) bool {
			// A wildcard does not climb out of the file's directory.
			return strings.HasPrefix(rel, "../") == strings.HasPrefix(glob, "../") && doublestar.MatchUnvalidated(glob, rel)
		}) {
			return true
		}
	}
	return false
}

// A Set finds the Config of each module and reads each file once. It is safe for
// concurrent use. A nil Set gives the default everywhere.
type Set struct {
	FS vfs.FS
	// Fence limits where a config file that is a link may lead.
	Fence vfs.Fence
	// Rules are all that a file may name.
	Rules []*analyzer.Rule
	// File, if set, is used in place of the nearest one.
	File string
	// Only and Disable are rule names from flags, which beat any file.
	Only, Disable []string

	mu    sync.Mutex
	byDir map[string]loaded
}

type loaded struct {
	config *Config
	err    error
}

// For returns the Config of the module in the real directory dir. Modules under
// one bad file get the same error, which is an [*Error] or an [*fs.PathError].
func (s *Set) For(dir string) (*Config, error) {
	if s == nil {
		return &Config{}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byDir == nil {
		s.byDir = map[string]loaded{}
	}
	if s.File != "" {
		dir = path.Dir(s.File)
	}
	found := s.nearest(dir)
	return found.config, found.err
}

func (s *Set) nearest(dir string) loaded {
	found, ok := s.byDir[dir]
	if ok {
		return found
	}
	found.config, found.err = s.read(dir)
	if s.File == "" && errors.Is(found.err, fs.ErrNotExist) {
		if _, err := s.FS.Stat(path.Join(dir, ".git")); err != nil && dir != path.Dir(dir) {
			found = s.nearest(path.Dir(dir))
		} else {
			found = loaded{config: s.defaults(dir)}
		}
	}
	s.byDir[dir] = found
	return found
}

// defaults returns the Config for a repository that has no file. One inside the
// repository being checked, such as a submodule, can be excluded from there.
func (s *Set) defaults(root string) *Config {
	c := &Config{only: s.Only, disable: s.Disable}
	if above := path.Dir(root); above != root && s.Fence.Allows(above) {
		if outer := s.nearest(above).config; outer != nil {
			c.dir, c.exclude = outer.dir, outer.exclude
		}
	}
	return c
}

func (s *Set) read(dir string) (*Config, error) {
	name := s.File
	if name == "" {
		name = path.Join(dir, FileName)
	}
	src, err := vfs.ReadFile(s.FS, name)
	if err == nil && s.File == "" && !s.Fence.Around(dir).With(dir).Allows(vfs.Resolve(s.FS, name)) {
		err = vfs.ErrOutside
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: vfs.Reason(err)}
	}
	c, err := parse(name, src, s.Rules)
	if err != nil {
		return nil, err
	}
	c.only, c.disable = s.Only, s.Disable
	return c, nil
}
