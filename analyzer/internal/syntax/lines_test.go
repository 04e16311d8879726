package syntax

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// TestShuffledLines holds the native parser to the library on files made of lines
// that it keeps from the library, among lines that change what those mean.
func TestShuffledLines(t *testing.T) {
	lines := []string{
		"b {", "b \"l\" {", "}", "} # c", "b { a = 1", "b { # c", "b { /* c */", "b { a = {", "b { a = x # c", "b {}", "} }", "b",
		"a = x", "c = x.y", "d = \"s\"", "e = true # c", "f = x // c", "for = x", "in = x", "if = x", "g = x\r", "h = a-b.c-", "i = x.0",
		"o = {", "o = [", "o = f(", "]", ")", "o = {for k in x :", "k => v", "o =", "o = x ?", ": y", "= x", ".y", ",", "{", "o = x /* c", "*/", "*/ {",
		"o = <<E", "E", "o = \"${", "}\"", "${", "o = <<E # c", "# c", "// c\r", "#\r\r", "# \xff", "", "\t", "\ufeff", "a == x", "a => x", "a = x}",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := []string{"r {"}
		for range 1 + random.IntN(5) {
			text = append(text, lines[random.IntN(len(lines))], []string{"a = x", "j = \"s\"", "}", "# c"}[random.IntN(4)])
			text = text[:len(text)-random.IntN(2)]
		}
		checkNative(t, []byte(strings.Join(text, "\n")+[]string{"\n}\n", "\n}", "\n}\n}\n", ""}[random.IntN(4)]))
	}
}
