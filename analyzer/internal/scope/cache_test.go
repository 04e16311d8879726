package scope

import (
	"slices"
	"testing"
)

func TestSharedForgetsTheLeastRecentlyUsed(t *testing.T) {
	loader := &Loader{}
	var computed []string
	for i, key := range []string{"a", "b", "a", "c", "a", "b"} {
		m := loader.Empty([]string{"x", "y"}[i%2])
		got := Shared(m, key, keptBytes*2/5, func() string {
			computed = append(computed, key)
			return key + key
		})
		if got != key+key {
			t.Errorf("%s gives %q", key, got)
		}
	}
	if want := []string{"a", "b", "c", "b"}; !slices.Equal(computed, want) {
		t.Errorf("computed %q, want %q", computed, want)
	}
}
