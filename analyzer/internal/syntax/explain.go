package syntax

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
)

// diagnosed returns the parser's first complaint in the style of a finding.
func (in source) diagnosed(diags hcl.Diagnostics) *Error {
	d := diags[0]
	err := &Error{Range: span{}.in(in.name), Message: lowerFirst(d.Summary)}
	if d.Subject != nil {
		err.Range = *d.Subject
	}
	switch d.Summary { // HCL has no codes but these
	case "Attribute redefined":
		return repeated(err.Range, string(err.Range.SliceBytes(in.src)))
	case "Invalid multi-line string":
		err.unclosed = unclosedString
	case "Unterminated template string":
		err.unclosed, err.slip = unclosedTemplate, true
	}
	// A file's name means nothing to the user, and the lines are not all counted.
	detail := d.Detail
	if name := strings.ToValidUTF8(in.name, ""); strings.Contains(detail, " at "+name+":") {
		detail = regexp.MustCompile(` (started )?at `+regexp.QuoteMeta(name)+`:[-\d,]*\d`).ReplaceAllString(detail, "")
	}
	err.Hint = strings.TrimSuffix(lowerFirst(strings.Join(strings.Fields(detail), " ")), ".")
	return err
}

func lowerFirst(text string) string {
	if text == "" || text[0] < 'A' || text[0] > 'Z' {
		return text
	}
	return strings.ToLower(text[:1]) + text[1:]
}

// unexpected describes a fault that the scanner saw and the parser did not.
func unexpected(err *Error) *Error {
	err.Message, err.Hint = "invalid character", "remove it, and save the file as UTF-8"
	return err
}

func loneCR() fault {
	return fault{
		message: "the file has lone carriage returns, which Terraform does not take for line endings",
		hint:    "save it with LF or CRLF line endings",
	}
}

// IsUTF16 reports whether text starts with the byte order mark of UTF-16, or
// without one, with two ASCII characters in that encoding.
func IsUTF16(src []byte) bool {
	return bytes.HasPrefix(src, []byte{0xFF, 0xFE}) || bytes.HasPrefix(src, []byte{0xFE, 0xFF}) ||
		(len(src) >= 4 && (src[0] == 0) != (src[1] == 0) && (src[0] == 0) == (src[2] == 0) && (src[1] == 0) == (src[3] == 0))
}

func (in source) checkEncoding() *Error {
	if bytes.HasPrefix(in.src, []byte("\x00GITCRYPT\x00")) {
		return &Error{Range: span{}.in(in.name), Message: "the file is encrypted with git-crypt", Hint: "unlock the repository", Encrypted: true}
	}
	if !IsUTF16(in.src) {
		return nil
	}
	return &Error{Range: span{}.in(in.name), Message: "the file is saved as UTF-16, which Terraform cannot read", Hint: "save it as UTF-8"}
}

var (
	conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7}|\|{7})( [^\r\n]*)?\r?$`)
	pathOnly       = regexp.MustCompile(`^[\w./-]+\.(tf|tofu|tfvars|json)$`)
	paddedHeredoc  = regexp.MustCompile(`<<-?[\pL_][\pL\d_-]*([ \t]+)\r?$`)
	openHeredoc    = regexp.MustCompile(`<<-?([\pL_][\pL\d_-]*)\r?\n`)
)

// explain names the cause of a syntax error that comes from how the file was
// saved. Any other error is returned as it is.
func (in source) explain(err *Error) *Error {
	if err.Limit {
		return err
	}
	at := min(err.Range.Start.Byte, len(in.src))
	line := bytes.LastIndexByte(in.src[:at], '\n') + 1
	rest, _, _ := bytes.Cut(in.src[line:], []byte{'\n'})
	f := in.oddCharacter(at, line+len(rest))
	if quote := bytes.LastIndexByte(rest, '"'); err.unclosed == unclosedString {
		if curly := bytes.IndexAny(rest[quote+1:], "“”"); curly >= 0 {
			f = in.oddCharacter(line+quote+1+curly, line+len(rest))
		}
	}
	switch {
	case conflictMarker.Match(rest):
		f = &fault{
			span:    span{line, line + len(bytes.TrimSpace(rest))},
			message: "the file holds merge-conflict markers",
			hint:    "resolve the merge conflict, and remove the lines that start with <<<<<<<, ======= and >>>>>>>",
		}
	case pathOnly.Match(in.src):
		f = &fault{
			span:    span{0, len(in.src)},
			message: "the file holds only a path, as a symbolic link does in a checkout made without links",
			hint:    "set core.symlinks to true in git, and check the file out again",
		}
	case f == nil && paddedHeredoc.Match(rest):
		blanks := paddedHeredoc.FindSubmatchIndex(rest)[2:]
		f = &fault{
			span:    span{blanks[0], blanks[1]}.shift(line),
			message: "trailing spaces follow the marker that starts a heredoc",
			hint:    "remove them",
		}
	case f == nil && err.unclosed == unclosedTemplate && in.endsAtMarker():
		f = &fault{
			span:    span{bytes.LastIndexByte(in.src, '\n') + 1, len(in.src)},
			message: "the marker that ends a heredoc has no newline after it",
			hint:    "end the file with a newline",
		}
	}
	if f == nil {
		return err
	}
	return f.in(in.name, 0)
}

func (in source) endsAtMarker() bool {
	last := bytes.TrimSpace(in.src[bytes.LastIndexByte(in.src, '\n')+1:])
	for _, match := range openHeredoc.FindAllSubmatch(in.src, -1) {
		if bytes.Equal(match[1], last) {
			return true
		}
	}
	return false
}

// oddCharacter looks in the word at a fault for a character that is hard to see.
func (in source) oddCharacter(at, end int) *fault {
	for at > 0 && at < len(in.src) && !utf8.RuneStart(in.src[at]) && in.src[at-1] >= utf8.RuneSelf {
		at--
	}
	for at < end {
		r, size := utf8.DecodeRune(in.src[at:])
		var f fault
		switch {
		case (r == '\r' && at+1 < end) || (r == '\r' && end == len(in.src)):
			f = loneCR()
		case strings.ContainsRune("“”„‘’", r):
			f = fault{message: "curly quotes stand where straight ones are needed", hint: `replace them with "`}
		case r == '\u00a0':
			f = fault{message: "a no-break space (U+00A0) stands where only a plain space may", hint: "replace it with a plain space"}
		case r == '\u200b':
			f = fault{message: "a zero-width space (U+200B) stands in the code", hint: "remove it"}
		case r == '\ufeff' && at > 0:
			f = fault{message: "a byte order mark (U+FEFF) stands after the start of the file", hint: "remove it"}
		case r == utf8.RuneError && size == 1:
			f = fault{message: "the file is not valid UTF-8", hint: "save it as UTF-8"}
		case !wordBytes[in.src[at]] || r == '\ufeff':
			return nil
		}
		if f.message != "" {
			f.span = span{at, at + size}
			return &f
		}
		at += size
	}
	return nil
}
