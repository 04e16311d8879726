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

// The collector runs once the heap has grown by gcPercent of what is live. The ballast
// counts as live but is never touched, so it takes no memory. A small heap is then
// collected only every 40 MB, and a large one stays near its live size.
const (
	gcPercent    = 40
	ballastBytes = 100 << 20
)

// Main runs the command line in os.Args and exits. The rules invalid-file,
// unused-ignore and instance-shift are always added to those given.
func Main(rules ...*analyzer.Rule) {
	ballast := make([]byte, ballastBytes)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	// A closed pipe then fails the write instead of killing the process, so the
	// exit code still tells what was found.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	code := cli.Run(context.Background(), cli.Streams{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, rules, os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(code)
}
