// Package memo remembers results for workers that may ask for the same one at once.
package memo

import "sync"

// A Map computes the value of each key once. Its zero value is empty. The values are
// shared between goroutines, so they must not change.
type Map[K comparable, V any] struct{ entries sync.Map }

// Get returns what compute returned for the key, and calls it the first time. It must not
// ask for the same key.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	v, _ := m.Try(key, func() (V, error) { return compute(), nil })
	return v
}

// Try is like [Map.Get] for work that may fail. The error is remembered too.
func (m *Map[K, V]) Try(key K, compute func() (V, error)) (V, error) {
	entry, ok := m.entries.Load(key)
	if !ok {
		entry, _ = m.entries.LoadOrStore(key, sync.OnceValues(compute))
	}
	get, _ := entry.(func() (V, error))
	return get()
}
