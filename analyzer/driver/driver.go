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
	"syscall"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/cli"
)

// Main runs the command line in os.Args and exits. The rules of a change, invalid-file
// and unused-ignore are always added to those given.
func Main(rules ...*analyzer.Rule) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		setCollector()
	}
	// A closed pipe then fails the write instead of killing the process, so the
	// exit code still tells what was found.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	code := cli.Run(context.Background(), cli.Streams{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, rules, os.Args[1:])
	os.Exit(code)
}
