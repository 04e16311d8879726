// Package driver turns a list of rules into the whole tfsteady command: checking,
// fixing, every output format, migrate and the language server.
//
//	func main() {
//		driver.Main(append(rules.All(), myRule)...)
//	}
package driver

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/cli"
)

// A check makes much garbage and keeps little. So the collector lets the heap grow freely
// up to a soft limit, which is raised if what is live comes near it.
const (
	gcPercent = 400
	softLimit = 200 << 20
)

// followLiveHeap keeps the limit half above the live heap, after each collection. Under
// a limit that it cannot meet, the collector would run without pause.
func followLiveHeap() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(softLimit, int64(live[0].Value.Uint64()/2*3)))
	runtime.AddCleanup(new(*byte), func(struct{}) { followLiveHeap() }, struct{}{})
}

// Main runs the command line in os.Args and exits. The rules invalid-file,
// unused-ignore and instance-shift are always added to those given.
func Main(rules ...*analyzer.Rule) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(gcPercent)
		followLiveHeap()
	}
	// A closed pipe then fails the write instead of killing the process, so the
	// exit code still tells what was found.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	code := cli.Run(context.Background(), cli.Streams{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, rules, os.Args[1:])
	os.Exit(code)
}
