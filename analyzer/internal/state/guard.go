package state

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode/utf16"
)

// The limits on a state.
const (
	MaxSize    = 64 << 20
	MaxDepth   = 200
	MaxValues  = 2_000_000
	MaxObjects = 100_000
)

// readGuarded returns the text of a state that is cheap enough to decode.
func readGuarded(r io.Reader) ([]byte, error) {
	src, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(src) > MaxSize {
		return nil, fmt.Errorf("it is larger than the state size limit of %d MiB", MaxSize>>20)
	}
	src = toUTF8(src)
	if len(bytes.TrimSpace(src)) == 0 {
		// Also what a pipe holds when the command before it failed.
		return nil, errors.New("it is empty")
	}
	return src, checkShape(src)
}

// toUTF8 drops a byte order mark, and decodes the UTF-16 that a redirection in
// Windows PowerShell writes.
func toUTF8(src []byte) []byte {
	wide, ok := bytes.CutPrefix(src, []byte("\xff\xfe"))
	if !ok {
		return bytes.TrimPrefix(src, []byte("\xef\xbb\xbf"))
	}
	units := make([]uint16, len(wide)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(wide[2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}

func checkShape(src []byte) error {
	depth, values, quoted := 0, 0, false
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			values++
			depth++
			if depth > MaxDepth {
				return fmt.Errorf("it is nested deeper than the state nesting limit of %d", MaxDepth)
			}
		case c == ']' || c == '}':
			depth--
		case c == ',':
			values++
		}
	}
	if values > MaxValues {
		return fmt.Errorf("it holds more than the state limit of %d values", MaxValues)
	}
	return nil
}
