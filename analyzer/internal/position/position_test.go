package position

import (
	"strings"
	"testing"
)

func TestPositionAndBack(t *testing.T) {
	long := strings.Repeat("é😀a", 5000)
	for _, tt := range []struct {
		name, before, after string
		want                Position
	}{
		{"empty", "", "", Position{1, 1, 1}},
		{"second line", "a\nbc", "d\n", Position{2, 3, 3}},
		{"after the last line", "a\n", "", Position{2, 1, 1}},
		{"byte order mark", "\ufeffa", "b", Position{1, 2, 2}},
		{"CRLF", "a\r\nb", "\r\n", Position{2, 2, 2}},
		{"lone CR", "a\rb", "", Position{1, 4, 4}},
		{"wide characters", "x\n日e\u0301😀", "y", Position{2, 5, 6}},
		{"invalid UTF-8", "\xe9\xff\xf0\x9f", "y", Position{1, 5, 5}},
		{"long lines", long + "\n" + long, long, Position{2, 15001, 20001}},
	} {
		x, offset := New([]byte(tt.before+tt.after)), len(tt.before)
		if got := x.Position(offset); got != tt.want {
			t.Errorf("%s: Position = %v, want %v", tt.name, got, tt.want)
		}
		if got := x.OffsetUTF16(tt.want.Line, tt.want.UTF16); got != offset {
			t.Errorf("%s: OffsetUTF16 = %d, want %d", tt.name, got, offset)
		}
	}
}

func TestOutOfRange(t *testing.T) {
	x := New([]byte("\ufeff😀b\r\nc"))
	for offset, want := range map[int]Position{-1: {1, 1, 1}, 1: {1, 1, 1}, 5: {1, 1, 1}, 9: {1, 3, 4}, 99: {2, 2, 2}} {
		if got := x.Position(offset); got != want {
			t.Errorf("Position(%d) = %v, want %v", offset, got, want)
		}
	}
	for at, want := range map[[2]int]int{{0, 0}: 3, {1, 2}: 3, {1, 99}: 8, {2, -4}: 10, {9, 1}: 11} {
		if got := x.OffsetUTF16(at[0], at[1]); got != want {
			t.Errorf("OffsetUTF16%v = %d, want %d", at, got, want)
		}
	}
}

func TestEditorEndsLinesAtLoneCR(t *testing.T) {
	x := ForEditor([]byte("a\rb\r\nc\r"))
	if got, want := x.Position(5), (Position{3, 1, 1}); got != want || x.Lines() != 4 {
		t.Errorf("Position = %v in %d lines, want %v in 4", got, x.Lines(), want)
	}
}
