package lsp

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
	"github.com/tfsteady/tfsteady/rules"
)

type files = map[string]string

// A client plays an editor, over a pipe, in a directory of its own.
type client struct {
	t      testing.TB
	root   string
	in     *io.PipeWriter
	out    chan message
	served chan error
	// buffers holds the open files, and latest the diagnostics, by path.
	buffers files
	latest  map[string]publishParams
	// others holds what was neither diagnostics nor an awaited answer.
	others []message
	serial int
}

func writeFiles(t testing.TB, dir string, content files) {
	t.Helper()
	for name, text := range content {
		name = filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// connect starts a server, with the built-in rules and any others.
func connect(t testing.TB, dir string, extra ...*analyzer.Rule) *client {
	t.Helper()
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	c := &client{
		t: t, root: vfs.Name(dir), in: in, out: make(chan message, 1<<14), served: make(chan error, 1),
		buffers: files{}, latest: map[string]publishParams{},
	}
	opts := Options{Rules: slices.Concat(rules.All(), extra, []*analyzer.Rule{engine.InvalidFile, engine.UnusedIgnore})}
	go func() {
		c.served <- Serve(t.Context(), serverIn, serverOut, opts)
		_ = serverOut.Close()
	}()
	go func() {
		defer close(c.out)
		r := frameReader{in: bufio.NewReader(out)}
		for f, err := r.next(); err == nil; f, err = r.next() {
			m, _ := decode(f.body)
			c.out <- m
		}
	}()
	t.Cleanup(func() { _ = in.Close() })
	return c
}

// start returns an initialized client in a new directory with these files.
func start(t testing.TB, content files, extra ...*analyzer.Rule) *client {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my é#1%")
	writeFiles(t, dir, content)
	c := connect(t, dir, extra...)
	c.initialize(nil)
	return c
}

func (c *client) initialize(capabilities object) {
	c.call("initialize", object{"rootUri": c.uri("."), "capabilities": capabilities}, nil)
	c.notify("initialized", object{})
}

func (c *client) uri(name string) string { return uriOf(path.Join(c.root, name)) }

func (c *client) path(uri string) string {
	name, _ := nameOf(uri)
	return vfs.Rel(c.root, name)
}

func (c *client) write(content files) { writeFiles(c.t, vfs.OSPath(c.root), content) }

func (c *client) link(name, target string) {
	c.t.Helper()
	if err := os.Symlink(filepath.FromSlash(target), vfs.OSPath(path.Join(c.root, name))); err != nil {
		c.t.Skip("no symbolic links here:", err)
	}
}

func (c *client) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) raw(text string) {
	_, err := io.WriteString(c.in, text)
	c.must(err)
}

func (c *client) send(m object) {
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	c.must(err)
	c.must(writeFrame(c.in, body))
}

func (c *client) notify(method string, params any) {
	c.send(object{"method": method, "params": params})
}

func (c *client) next() message {
	c.t.Helper()
	m, open := <-c.out
	if !open {
		c.t.Fatal("the server ended:", <-c.served)
	}
	if m.Method == "textDocument/publishDiagnostics" {
		var p publishParams
		c.must(json.Unmarshal(m.Params, &p))
		if p.Diagnostics == nil {
			c.t.Error("diagnostics must be an array")
		}
		c.latest[c.path(p.URI)] = p
	}
	return m
}

// try sends a request and returns the answer.
func (c *client) try(method string, params any) message {
	c.t.Helper()
	c.send(object{"id": "mine", "method": method, "params": params})
	for {
		switch m := c.next(); {
		case string(m.ID) == `"mine"`:
			return m
		case m.Method != "textDocument/publishDiagnostics":
			c.others = append(c.others, m)
		}
	}
}

func (c *client) call(method string, params, result any) {
	c.t.Helper()
	m := c.try(method, params)
	if m.Error != nil {
		c.t.Fatalf("%s: %v", method, m.Error)
	}
	if result != nil {
		c.must(json.Unmarshal(m.Result, result))
	}
}

// settle waits for the diagnostics of all that was sent, as any request does.
func (c *client) settle() { c.call("textDocument/hover", object{}, nil) }

// text returns what the user would see in a file.
func (c *client) text(name string) string {
	if text, open := c.buffers[name]; open {
		return text
	}
	src, _ := vfs.ReadFile(disk, path.Join(c.root, name))
	return strings.TrimPrefix(string(src), string(bom))
}

func (c *client) open(name string) { c.edit(name, c.text(name)) }

// edit replaces the text of a buffer, opening it if need be.
func (c *client) edit(name, text string) {
	c.serial++
	doc := object{"uri": c.uri(name), "version": c.serial}
	if _, open := c.buffers[name]; open {
		c.notify("textDocument/didChange", object{"textDocument": doc, "contentChanges": []object{{"text": text}}})
	} else {
		doc["text"] = text
		c.notify("textDocument/didOpen", object{"textDocument": doc})
	}
	c.buffers[name] = text
}

func (c *client) replace(name, old, text string) {
	c.t.Helper()
	if !strings.Contains(c.text(name), old) {
		c.t.Fatalf("%s has no %q", name, old)
	}
	c.edit(name, strings.Replace(c.text(name), old, text, 1))
}

func (c *client) close(name string) {
	delete(c.buffers, name)
	c.notify("textDocument/didClose", object{"textDocument": identifier{c.uri(name)}})
}

// offsetOf counts as an editor does, apart from the code under test.
func offsetOf(text string, p point) int {
	lines := strings.SplitAfter(text, "\n")
	offset := len(strings.Join(lines[:min(p.Line, len(lines))], ""))
	return offset + len(string(utf16.Decode(utf16.Encode([]rune(text[offset:]))[:p.Character])))
}

func (c *client) under(name string, at span) string {
	text := c.text(name)
	return text[offsetOf(text, at.Start):offsetOf(text, at.End)]
}

// at returns the place where some text starts.
func (c *client) at(name, text string) point {
	c.t.Helper()
	before, _, found := strings.Cut(c.text(name), text)
	if !found {
		c.t.Fatalf("%s has no %q", name, text)
	}
	return point{strings.Count(before, "\n"), len(utf16.Encode([]rune(before[strings.LastIndex(before, "\n")+1:])))}
}

// want compares all that the editor shows with prefixes of "path: rule: the text
// underlined", or for what was not checked of "path: message".
func (c *client) want(want ...string) {
	c.t.Helper()
	c.settle()
	var got []string
	for name, p := range c.latest {
		for _, d := range p.Diagnostics {
			if d.Code == "" || strings.HasPrefix(d.Message, "not checked") {
				got = append(got, name+": "+d.Message+"\n")
			} else {
				got = append(got, name+": "+d.Code+": "+c.under(name, d.Range)+"\n")
			}
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		c.t.Fatalf("the editor shows\n%q, want\n%q", got, want)
	}
}

func (c *client) actions(name, text string, only ...string) []codeAction {
	c.t.Helper()
	var actions []codeAction
	at := c.at(name, text)
	c.call("textDocument/codeAction", object{
		"textDocument": identifier{c.uri(name)}, "range": span{at, at}, "context": object{"only": only},
	}, &actions)
	return actions
}

func (c *client) apply(action codeAction) {
	all := action.Edit.DocumentChanges
	for uri, edits := range action.Edit.Changes {
		all = append(all, documentEdit{versioned{URI: uri}, edits})
	}
	for _, file := range all {
		name := c.path(file.TextDocument.URI)
		before := c.text(name)
		after := before
		for _, e := range slices.Backward(file.Edits) {
			after = after[:offsetOf(before, e.Range.Start)] + e.NewText + after[offsetOf(before, e.Range.End):]
		}
		c.edit(name, after)
	}
}
