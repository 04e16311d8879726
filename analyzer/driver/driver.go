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
	"syscall"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/cli"
)

// headroomBytes is how much garbage may gather between collections, beyond the
// runtime's default. Parsing allocates several times what it keeps, so a small
// heap would be collected all the time. A higher GOGC would multiply a large one.
const headroomBytes = 40 << 20

// Main runs the command line in os.Args and exits. The rules invalid-file,
// unused-ignore and instance-shift are always added to those given.
func Main(rules ...*analyzer.Rule) {
	// Never touched, so the collector counts it but it takes no memory.
	headroom := make([]byte, headroomBytes)
	// A closed pipe then fails the write instead of killing the process, so the
	// exit code still tells what was found.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	code := cli.Run(context.Background(), cli.Streams{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, rules, os.Args[1:])
	runtime.KeepAlive(headroom)
	os.Exit(code)
}
