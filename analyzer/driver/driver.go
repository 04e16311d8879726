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
	"syscall"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/cli"
)

// A check makes much garbage and keeps little, so the heap may grow freely up to a soft
// limit. That leaves room for what the workers share, and for the module that each checks.
const (
	gcPercent    = 400
	sharedMemory = 200 << 20
	workerMemory = 8 << 20
)

// Main runs the command line in os.Args and exits. The rules invalid-file,
// unused-ignore and instance-shift are always added to those given.
func Main(rules ...*analyzer.Rule) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(gcPercent)
		debug.SetMemoryLimit(sharedMemory + workerMemory*int64(runtime.GOMAXPROCS(0)))
	}
	// A closed pipe then fails the write instead of killing the process, so the
	// exit code still tells what was found.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	code := cli.Run(context.Background(), cli.Streams{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, rules, os.Args[1:])
	os.Exit(code)
}
