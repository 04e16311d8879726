package lsp

import (
	"bytes"
	"path"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// maxParsed bounds the source bytes of the parses that are kept. Their trees take
// about twelve times as much.
const maxParsed = 6 << 20

// A parseCache keeps the last parse of each file, so that an edit parses only one.
type parseCache struct {
	mu    sync.Mutex
	files map[string]*syntax.File
	bytes int
}

func (c *parseCache) parse(name string, src []byte) *syntax.File {
	if f := c.get(name); f != nil && bytes.Equal(f.Src, src) {
		return f
	}
	parse := syntax.Parse
	if scope.IsValues(path.Base(name)) {
		parse = syntax.ParseValues
	}
	f := parse(name, src)
	c.put(f)
	return f
}

// broken reports whether the last parse of a file failed.
func (c *parseCache) broken(name string) bool {
	f := c.get(name)
	return f != nil && f.Err != nil
}

func (c *parseCache) get(name string) *syntax.File {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.files[name]
}

// put starts afresh when the cache is full: the next check brings back what is in use.
func (c *parseCache) put(f *syntax.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.files[f.Name]; old != nil {
		c.bytes -= len(old.Src)
	}
	if c.files == nil || c.bytes+len(f.Src) > maxParsed {
		c.files, c.bytes = map[string]*syntax.File{}, 0
	}
	c.files[f.Name] = f
	c.bytes += len(f.Src)
}
