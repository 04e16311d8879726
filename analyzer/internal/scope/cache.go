package scope

import (
	"container/list"
	"sync"
)

// cacheBytes bounds the source bytes of the modules kept for reuse. Their trees
// take about twelve times as much.
const cacheBytes = 3 << 19

// moduleCache shares loaded modules between workers and forgets the least
// recently used.
type moduleCache struct {
	mu      sync.Mutex
	entries map[string]*list.Element
	recent  list.List
	bytes   int
}

type cacheEntry struct {
	dir   string
	load  func() (*Module, error)
	bytes int
}

func (c *moduleCache) get(dir string, keep bool, load func() (*Module, error)) (*Module, error) {
	c.mu.Lock()
	at, found := c.entries[dir]
	if found {
		c.recent.MoveToFront(at)
	} else {
		if c.entries == nil {
			c.entries = map[string]*list.Element{}
		}
		at = c.recent.PushFront(&cacheEntry{dir: dir, load: sync.OnceValues(load)})
		c.entries[dir] = at
	}
	c.mu.Unlock()

	m, err := entryAt(at).load()
	if !found && !keep && err == nil {
		c.charge(at, m)
	}
	return m, err
}

func (c *moduleCache) charge(at *list.Element, m *Module) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := entryAt(at)
	if c.entries[entry.dir] != at {
		return // evicted while it loaded
	}
	for _, f := range m.Files {
		entry.bytes += len(f.Src)
	}
	c.bytes += entry.bytes
	for c.bytes > cacheBytes && c.recent.Len() > 1 {
		oldest := entryAt(c.recent.Back())
		c.recent.Remove(c.recent.Back())
		delete(c.entries, oldest.dir)
		c.bytes -= oldest.bytes
	}
}

func entryAt(at *list.Element) *cacheEntry {
	entry, _ := at.Value.(*cacheEntry)
	return entry
}
