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
	"runtime/debug"
	"syscall"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/cli"
)

// gcPercent trades memory for time. Parsing allocates six times what it keeps,
// and a run keeps only the modules that are being checked.
const gcPercent = 400

// Main runs the command line in os.Args and exits. The rules invalid-file,
// unused-ignore and instance-shift are always added to those given.
func Main(rules ...*analyzer.Rule) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	// A closed pipe then fails the write instead of killing the process, so the
	// exit code still tells what was found.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(cli.Run(context.Background(), cli.Streams{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, rules, os.Args[1:]))
}
