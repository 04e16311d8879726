package syntax

import "fmt"

// The limits on what is parsed. Real code stays far below each.
const (
	// MaxNesting bounds the open brackets, strings and template directives plus the
	// operators chained within each. The parser recurses on all of them.
	MaxNesting = 1000
	// MaxTokens bounds a file, and maxItemTokens each top-level block in it: parsing
	// takes up to 400 bytes of memory for a token.
	MaxTokens     = 1_500_000
	maxItemTokens = 500_000
	// maxItemBlocks bounds the blocks in one top-level block. After a syntax error
	// the parser may skip their closing braces, and so nest them all.
	maxItemBlocks = 10_000
	// maxJoinCost bounds the bytes that the library copies to join the lines of a
	// heredoc, which it does one at a time. The quick reader needs no such limit.
	maxJoinCost = 20_000_000_000
	// Converting a number takes time quadratic in its length and in its exponent.
	maxNumberLength = 1000
	maxExponent     = 1000
	// maxRetryBytes bounds what is read again while telling foreign sequences from HCL.
	maxRetryBytes = 2 << 20
)

// A fault is where and why the scanner stopped.
type fault struct {
	span
	message, hint string
	limit         bool
}

func limitFault(hint, format string, limit int) fault {
	return fault{message: fmt.Sprintf(format, limit), hint: hint, limit: true}
}

func tooDeep() fault {
	return limitFault("split the expression, for example into local values",
		"brackets, blocks and chained operators go past the nesting limit of %d", MaxNesting)
}

func tooManyTokens() fault {
	return limitFault("split it into smaller files", "the file is past the limit of %d tokens", MaxTokens)
}

func itemTooLarge() fault {
	return limitFault("split it, or move its data to a file that the configuration reads",
		"a block or value is past the limit of %d tokens", maxItemTokens)
}

func tooManyBlocks() fault {
	return limitFault("generate them with a dynamic block", "a block is past the limit of %d nested blocks", maxItemBlocks)
}

func textTooLong() fault {
	return fault{
		message: "heredocs and strings are past the limit on literal text, about 20000 lines in JSON or beside rare syntax",
		hint:    "move the text to a file and read it with file()",
		limit:   true,
	}
}

func numberTooLong() fault {
	return limitFault("write it as a string", "a number is past the length limit of %d characters", maxNumberLength)
}

func exponentTooLarge() fault {
	return limitFault("write it as a string", "a number is past the exponent limit of %d", maxExponent)
}

func tooManyRetries() fault {
	return limitFault("escape the sequences that are not meant for Terraform as $${ and %%{",
		"sequences that are no HCL are past the limit of %d MiB of rereading", maxRetryBytes>>20)
}

func (f *fault) in(name string, base int) *Error {
	return &Error{Range: f.shift(base).in(name), Message: f.message, Hint: f.hint, Limit: f.limit}
}

// spend adds one string to the measures of a file whose strings are parsed one by
// one, and returns the limit that it takes the file past, or nil.
func (m *measures) spend(text []byte, scan func(*scanner) bool) *fault {
	s := scanner{src: text, measures: *m, itemStart: m.tokens}
	ok := scan(&s)
	*m = measures{tokens: s.tokens, joinCost: s.joinCost}
	if !ok && s.fault.limit {
		return s.fault
	}
	return nil
}
