package driver

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func TestTheMemoryLimitStaysAboveTheLiveHeap(t *testing.T) {
	const least, kept = 32 << 20, 64 << 20
	limitMemory(least)
	live := make([]byte, kept)
	for deadline := time.Now().Add(time.Minute); debug.SetMemoryLimit(-1) < kept*3/2; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("the limit stays at %d with %d bytes in use", debug.SetMemoryLimit(-1), kept)
		}
	}
	runtime.KeepAlive(live)
}
