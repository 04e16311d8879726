package driver

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A check makes much garbage and keeps little, so the heap may grow freely up to a soft
// limit. That leaves room for what the workers share, and for the module that each checks.
const (
	gcPercent    = 400
	sharedMemory = 200 << 20
	workerMemory = 8 << 20
)

func setCollector() {
	debug.SetGCPercent(gcPercent)
	limitMemory(sharedMemory + workerMemory*int64(runtime.GOMAXPROCS(0)))
}

// limitMemory sets the soft limit, now and after each collection. The limit stays well above
// the live heap, since close to it the collector would run without pause.
func limitMemory(least int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(least, int64(float64(live[0].Value.Uint64())*1.6)))
	runtime.AddCleanup(new(*byte), limitMemory, least)
}
