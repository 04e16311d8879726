package syntax

import (
	"bytes"
	"encoding/json"
	"errors"
)

// maxJSONValues bounds a JSON file, each of whose values takes several nodes.
const maxJSONValues = 500_000

// measureJSON holds JSON text to the limits on nesting and on numbers, before a
// decoder that has none is given it. It does not look for syntax errors.
func measureJSON(in source) (values int, err *Error) {
	s := scanner{src: in.src}
	for s.i < len(s.src) && s.fault == nil {
		start, c := s.i, s.src[s.i]
		s.i++
		switch {
		case c == '"':
			s.i = stringEnd(s.src, start)
		case c == '[' || c == '{':
			values++
			s.weight++
			if s.weight > MaxNesting {
				s.stop(start, tooDeep())
			}
		case c == ']' || c == '}':
			s.weight = max(0, s.weight-1)
		case c == ',':
			values++
		case isDigit(c):
			s.number(start)
		}
	}
	if s.fault != nil {
		return 0, s.fault.in(in.name, 0)
	}
	return values, nil
}

// stringEnd returns the offset after the JSON string that starts at start.
func stringEnd(src []byte, start int) int {
	for i := start + 1; i < len(src); i++ {
		switch src[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(src)
}

// unquote decodes a valid JSON string.
func unquote(raw []byte) string {
	if bytes.IndexByte(raw, '\\') < 0 {
		return string(raw[1 : len(raw)-1])
	}
	var text string
	_ = json.Unmarshal(raw, &text) // the whole file has been validated
	return text
}

// A jsonValue is a value with its place. HCL's own JSON tree is opaque, and the
// standard decoder keeps no offsets.
type jsonValue struct {
	span
	// kind is the first byte.
	kind byte
	// key is the name of a member of an object.
	key span
	// items are the members of an object or the elements of an array.
	items []jsonValue
}

// readJSON validates the source and returns its tree.
func (in source) readJSON() (jsonValue, *Error) {
	if bytes.HasPrefix(in.src, bom) {
		f := fault{span: span{0, len(bom)}, message: "the file starts with a byte order mark (BOM), which Terraform rejects in JSON", hint: "save it as UTF-8 without a BOM"}
		return jsonValue{}, f.in(in.name, 0)
	}
	values, err := measureJSON(in)
	if err != nil {
		return jsonValue{}, err
	}
	if values > maxJSONValues {
		f := limitFault("split it into smaller files", "the file is past the limit of %d JSON values", maxJSONValues)
		return jsonValue{}, f.in(in.name, 0)
	}
	if !json.Valid(in.src) {
		f := fault{message: "invalid JSON", hint: "correct the JSON here; it allows no comments and no trailing commas"}
		if cause, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(in.src, new(json.RawMessage))); ok {
			f.span, f.message = span{max(0, int(cause.Offset)-1), int(cause.Offset)}, "invalid JSON: "+cause.Error()
		}
		if len(bytes.TrimSpace(in.src)) == 0 {
			f.message, f.hint = "the file is empty, which is not valid JSON", "write {} in it, or delete it"
		}
		return jsonValue{}, f.in(in.name, 0)
	}
	return readValue(in.src, 0), nil
}

// readValue reads the next value of valid JSON. A closing bracket is returned as a
// value of its own kind.
func readValue(src []byte, i int) jsonValue {
	for src[i] <= ' ' || src[i] == ',' || src[i] == ':' {
		i++
	}
	v := jsonValue{span: span{i, i + 1}, kind: src[i]}
	switch v.kind {
	case '}', ']':
	case '"':
		v.end = stringEnd(src, i)
	case '{', '[':
		for {
			next := readValue(src, v.end)
			v.end = next.end
			if next.kind == '}' || next.kind == ']' {
				return v
			}
			if v.kind == '{' {
				key := next.span
				next = readValue(src, key.end)
				next.key, v.end = key, next.end
			}
			v.items = append(v.items, next)
		}
	default:
		for v.end < len(src) && (wordBytes[src[v.end]] || src[v.end] == '.' || src[v.end] == '+') {
			v.end++
		}
	}
	return v
}
