package syntax

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// wordBytes marks the bytes that may continue an identifier.
var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = ('a' <= c|0x20 && c|0x20 <= 'z') || isDigit(byte(c)) || c == '_' || c == '-' || c >= utf8.RuneSelf
	}
	return table
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// word scans an identifier and reports whether the lexer would take all of it for one.
func (s *scanner) word(start int) bool {
	var seen byte
	i := start
	for ; i < len(s.src) && wordBytes[s.src[i]]; i++ {
		seen |= s.src[i]
	}
	s.i = i
	word := s.src[start:i]
	if seen < utf8.RuneSelf {
		return len(word) > 0 && !isDigit(word[0]) && word[0] != '-'
	}
	// Unless it is valid, each character is a token.
	if len(word) > maxNumberLength {
		s.i = start + maxNumberLength
		return false
	}
	return utf8.Valid(word) && !bytes.HasPrefix(word, bom) && hclsyntax.ValidIdentifier(string(word))
}

// numberEnd returns where the lexer ends the number whose first digit is at start.
func numberEnd[Text string | []byte](src Text, start int) int {
	end := start + 1
	for i := end; i < len(src); i++ {
		if c := src[i]; c|0x20 == 'e' {
			i++
			if i < len(src) && (src[i] == '+' || src[i] == '-') {
				i++
			}
		} else if c == '.' {
			continue
		}
		if i == len(src) || !isDigit(src[i]) {
			break
		}
		end = i + 1
	}
	return end
}

func (s *scanner) number(start int) bool {
	s.i = numberEnd(s.src, start)
	if f, ok := checkNumber(s.src[start:s.i]); !ok {
		return s.stop(start, f)
	}
	return true
}

func checkNumber(text []byte) (fault, bool) {
	if len(text) > maxNumberLength {
		return numberTooLong(), false
	}
	if e := bytes.LastIndexAny(text, "eE"); e >= 0 {
		// An exponent out of range is clamped, and a malformed one is the parser's to report.
		if n, _ := strconv.Atoi(string(text[e+1:])); n > maxExponent || n < -maxExponent {
			return exponentTooLarge(), false
		}
	}
	return fault{}, true
}

func (s *scanner) lineComment(start int) bool {
	text, _, ended := bytes.Cut(s.src[start:], []byte{'\n'})
	s.i = start + len(text)
	text = bytes.TrimRight(text, "\r")
	// One stray carriage return is harmless. Where they end the lines, the comment
	// swallows the code, and Terraform sees a valid but empty file.
	if cr := bytes.IndexByte(text, '\r'); cr >= 0 && (!ended || bytes.IndexByte(text[cr+1:], '\r') >= 0) {
		s.i = start + cr + 1
		return s.stop(start+cr, loneCR())
	}
	s.comments = append(s.comments, span{start, start + len(text)})
	return true
}

func (s *scanner) blockComment(start int) bool {
	end := bytes.Index(s.src[s.i:], []byte("*/"))
	if end < 0 {
		s.charge(len(s.src) - s.i)
		return s.stop(start, fault{message: "the comment that starts with /* is never closed", hint: "end it with */"})
	}
	s.i += end + len("*/")
	s.comments = append(s.comments, span{start, s.i})
	return true
}
