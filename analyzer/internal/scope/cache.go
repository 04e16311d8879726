package scope

import (
	"container/list"
	"sync"
)

// keptBytes bounds the source text of what one cache keeps for reuse. A tree or a
// decoded value takes about twelve times as much as its text.
const keptBytes = 1 << 20

// A cache shares results between workers, and forgets the least recently used.
type cache struct {
	mu      sync.Mutex
	entries map[any]*list.Element
	recent  list.List
	bytes   int
}

type cacheEntry struct {
	key   any
	get   func() any
	bytes int
}

// fetch returns the result for a key. If it has to, it calls compute, which also gives the
// size of the text that the result was made from.
func fetch[T any](c *cache, key any, compute func() (T, int)) T {
	c.mu.Lock()
	at, found := c.entries[key]
	if found {
		c.recent.MoveToFront(at)
	} else {
		if c.entries == nil {
			c.entries = map[any]*list.Element{}
		}
		at = c.recent.PushFront(&cacheEntry{key: key, get: sync.OnceValue(func() any {
			value, bytes := compute()
			c.charge(at, bytes)
			return value
		})})
		c.entries[key] = at
	}
	c.mu.Unlock()

	value, _ := entryAt(at).get().(T)
	return value
}

func (c *cache) charge(at *list.Element, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := entryAt(at)
	if c.entries[entry.key] != at {
		return // evicted while it was computed
	}
	entry.bytes = bytes
	c.bytes += bytes
	for c.bytes > keptBytes && c.recent.Len() > 1 {
		oldest := entryAt(c.recent.Back())
		c.recent.Remove(c.recent.Back())
		delete(c.entries, oldest.key)
		c.bytes -= oldest.bytes
	}
}

func entryAt(at *list.Element) *cacheEntry {
	entry, _ := at.Value.(*cacheEntry)
	return entry
}

// Cached returns what compute returned for an equal key on this module, calling it
// the first time. The value is shared between workers, so it must not change.
func Cached[T any](m *Module, key any, compute func() T) T {
	once, ok := m.cached.Load(key)
	if !ok {
		once, _ = m.cached.LoadOrStore(key, sync.OnceValue(compute))
	}
	get, _ := once.(func() T)
	return get()
}

// Shared is like [Cached] for a result that depends on the key alone, and so serves all
// the modules of m's loader. It may be forgotten, and sooner the more bytes it is made from.
func Shared[T any](m *Module, key any, bytes int, compute func() T) T {
	const overhead = 64
	return fetch(&m.loader.shared, key, func() (T, int) { return compute(), overhead + bytes })
}
