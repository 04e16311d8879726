package lsp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

func framed(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func TestLifecycle(t *testing.T) {
	c := connect(t, t.TempDir())
	refused := func(method string, code int) {
		t.Helper()
		if m := c.try(method, nil); m.Error == nil || m.Error.Code != code {
			t.Errorf("%s: got %+v, want error %d", method, m, code)
		}
	}
	refused("textDocument/hover", codeNotInitialized)
	c.initialize(nil)
	refused("initialize", codeInvalidRequest)
	refused("textDocument/rename", codeNoMethod)
	if m := c.try("shutdown", nil); string(m.Result) != "null" {
		t.Errorf("shutdown: got %+v", m)
	}
	refused("textDocument/hover", codeInvalidRequest)
	c.notify("exit", nil)
	c.must(<-c.served)

	c = connect(t, t.TempDir())
	c.notify("exit", nil)
	if err := <-c.served; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("exit alone: got %v", err)
	}
}

var badInput = map[string]struct {
	text string
	code int // of the one error in answer, or 0 for none
}{
	"not JSON":          {framed(`{"method":`), codeParse},
	"empty":             {framed(""), codeParse},
	"deep":              {framed(strings.Repeat("[", 1e6)), codeParse},
	"batch":             {framed(`[{"id":1,"method":"shutdown"}]`), codeInvalidRequest},
	"null":              {framed(`null`), codeInvalidRequest},
	"no method":         {framed(`{"id":1}`), codeInvalidRequest},
	"object as id":      {framed(`{"id":{},"method":"shutdown"}`), codeInvalidRequest},
	"wrong params":      {framed(`{"id":1,"method":"textDocument/hover","params":{"position":"x"}}`), codeInvalidParams},
	"wrong notice":      {framed(`{"method":"textDocument/didOpen","params":[]}`), 0},
	"no params":         {framed(`{"method":"textDocument/didChange"}`), 0},
	"unknown notice":    {framed(`{"method":"$/cancelRequest","params":{"id":9}}`), 0},
	"not a file":        {framed(`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:a.tf","text":"{"}}}`), 0},
	"no header":         {`{"id":1,"method":"shutdown"}`, codeParse},
	"junk lines":        {"hello\r\n\r\nworld\n", codeParse},
	"long junk":         {strings.Repeat("x", 1e6), codeParse},
	"negative length":   {"Content-Length: -1\r\n\r\n{}", codeParse},
	"absurd length":     {"Content-Length: 99999999999999999999999\r\n\r\n{}", codeParse},
	"lenient header":    {"content-length:14\nContent-Type: x\n\n" + `{"method":"x"}`, 0},
	"line feed at last": {framed(`{"method":"x"}`) + "\r\n", 0},
}

func TestBadInputIsAnsweredAndSurvived(t *testing.T) {
	for name, bad := range badInput {
		t.Run(name, func(t *testing.T) {
			c := start(t, files{"main.tf": counted + byKey})
			c.raw(bad.text)
			c.open("main.tf")
			c.want(keysHit)
			var got, want []int
			for _, m := range c.others {
				if m.Error != nil {
					got = append(got, m.Error.Code)
				}
			}
			if bad.code != 0 {
				want = append(want, bad.code)
			}
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("got the errors %v, want %v", got, want)
			}
		})
	}
}

func TestWrongLengthLosesOnlyWhatItCovers(t *testing.T) {
	for _, length := range []int{3, 30} {
		c := start(t, files{"main.tf": counted + byKey})
		c.raw(fmt.Sprintf("Content-Length: %d\r\n\r\n"+`{"method":"x"}`, length) + framed(`{"method":"y"}`))
		c.open("main.tf")
		c.want(keysHit)
	}
}

func TestPositionsOutOfRange(t *testing.T) {
	c := start(t, files{"main.tf": counted + byKey})
	c.open("main.tf")
	for _, p := range []point{{-5, -5}, {math.MaxInt, math.MaxInt}, {2, math.MaxInt}, {math.MinInt, math.MinInt}} {
		c.call("textDocument/hover", hoverParams{identifier{c.uri("main.tf")}, p}, nil)
		c.call("textDocument/codeAction", object{"textDocument": identifier{c.uri("main.tf")}, "range": span{p, p}}, nil)
	}
}

func TestBufferPastALimitIsNeverClean(t *testing.T) {
	c := start(t, files{"main.tf": ""})
	for _, step := range []struct{ text, want string }{
		{"x = " + strings.Repeat("(", 200_000), "main.tf: invalid-file"},
		{strings.Repeat("#", vfs.MaxFileSize+1), "main.tf: not checked: it is larger than the file size limit of 4 MiB"},
		{strings.Repeat("#", maxMessage), "main.tf: not checked: a message was dropped: it is larger than the message size limit of 16 MiB"},
		{counted + byKey, keysHit},
	} {
		c.edit("main.tf", step.text)
		c.want(step.want)
		if got := *c.latest["main.tf"].Version; got != c.serial {
			t.Errorf("%s: for version %d, want %d", step.want, got, c.serial)
		}
	}
}

func TestChangesByRange(t *testing.T) {
	c := start(t, files{"main.tf": "", "other.tf": ""})
	change := func(name string, changes ...object) {
		c.notify("textDocument/didChange", object{"textDocument": identifier{c.uri(name)}, "contentChanges": changes})
	}
	c.edit("main.tf", "/* 😀 x */\r\n"+counted)
	end := point{math.MaxInt, 0}
	change("main.tf", object{"range": span{point{0, 6}, point{0, 10}}, "text": "*/\n"}, object{"range": span{end, end}, "text": byKey})
	c.buffers["main.tf"] = "/* 😀 */\n\r\n" + counted + byKey
	c.want(keysHit)

	change("other.tf", object{"range": span{}, "text": "x"})
	c.want(keysHit, "other.tf: not checked: the editor sent part of it")
}

func TestLimitsOnAllBuffers(t *testing.T) {
	s := &server{checks: newScheduler(t.Context()), peer: peer{out: io.Discard}, docs: map[string]*document{}}
	uri := func(i int) string { return uriOf(fmt.Sprintf("nowhere/%d.tf", i)) }
	large := strings.Repeat("#", vfs.MaxFileSize)
	for i := range maxBuffered/len(large) + 1 {
		s.setText(s.open(uri(i)), 1, large)
		if got := s.document(uri(i)).unread; errors.Is(got, errTooMuch) != (i == maxBuffered/len(large)) {
			t.Fatalf("buffer %d: got %v", i, got)
		}
	}
	var sent bytes.Buffer
	s.out = &sent
	for i := range maxDocuments + 1 {
		s.open(uri(i))
	}
	if len(s.docs) != maxDocuments || strings.Count(sent.String(), errTooMany.Error()) != 1 {
		t.Errorf("%d files are open, and the server sent %q", len(s.docs), &sent)
	}
}

func TestManyFindingsAreCut(t *testing.T) {
	c := start(t, files{"main.tf": strings.Repeat("locals { a = sure }\n", maxDiagnostics+5)}, spelling)
	c.open("main.tf")
	c.settle()
	got := c.latest["main.tf"].Diagnostics
	if last := got[len(got)-1].Message; len(got) != maxDiagnostics+1 || !strings.HasPrefix(last, "5 more findings") {
		t.Errorf("got %d diagnostics, the last %q", len(got), last)
	}
}

func TestRuleThatPanics(t *testing.T) {
	c := start(t, files{"main.tf": counted + byKey}, &analyzer.Rule{Name: "faulty", Run: func(*analyzer.Pass) { panic("oops") }})
	c.open("main.tf")
	c.want(keysHit, "main.tf: not checked: rule faulty failed")
}

// Whatever the input, all of it is read and nothing fails inside.
func FuzzServe(f *testing.F) {
	for _, bad := range badInput {
		f.Add(bad.text[:min(len(bad.text), 200)])
	}
	f.Fuzz(func(t *testing.T, input string) {
		var out bytes.Buffer
		err := Serve(t.Context(), strings.NewReader(framed(`{"id":1,"method":"initialize"}`)+input), &out, Options{})
		if err != nil && !errors.Is(err, ErrNoShutdown) || strings.Contains(out.String(), "internal error") {
			t.Errorf("got %v after %s", err, &out)
		}
	})
}
