package lsp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
)

const (
	// maxMessage is the size in bytes of the largest message that is read. It
	// leaves room for the escapes in a file of the largest size.
	maxMessage = 16 << 20
	// keptEnds is how many bytes are kept of each end of a line that is not.
	keptEnds = 8 << 10
)

var (
	errTooLong  = fmt.Errorf("a message was dropped: it is larger than the message size limit of %d MiB", maxMessage>>20)
	errNoHeader = errors.New("input was dropped: it has no valid Content-Length header")

	// lengthHeader is not anchored at its start, so that it finds the next message
	// behind the remains of a broken one. JSON cannot hold it: a string has no raw
	// line feed.
	lengthHeader = regexp.MustCompile(`(?i)content-length:[ \t]*(\d+)[ \t]*\r?\n$`)
	otherHeader  = regexp.MustCompile(`^[\w-]+:.*\n$`)
)

// A frame is the body of one message, or the fault that it was dropped for. With
// errTooLong the body is only the two ends of the message.
type frame struct {
	body  []byte
	fault error
}

// A frameReader splits a stream into messages. It holds a bounded amount of it,
// and after bad framing it goes on at the next header.
type frameReader struct {
	in *bufio.Reader
	// unread is a line that belongs to the next message.
	unread []byte
}

// next fails only when the stream does.
func (r *frameReader) next() (frame, error) {
	length, junk := int64(-1), false
	for {
		line, err := r.line(math.MaxInt64)
		if err != nil {
			return frame{}, err
		}
		blank := len(bytes.TrimSpace(line)) == 0
		switch at := lengthHeader.FindSubmatchIndex(line); {
		case at != nil && (junk || len(bytes.TrimSpace(line[:at[0]])) > 0):
			r.unread = line[at[0]:]
			return frame{fault: errNoHeader}, nil
		case at != nil:
			length, _ = strconv.ParseInt(string(line[at[2]:at[3]]), 10, 64) // an overflow gives the maximum
		case blank && length >= 0:
			return r.body(length)
		case !blank && !otherHeader.Match(line):
			length, junk = -1, true
		}
	}
}

func (r *frameReader) body(length int64) (frame, error) {
	if length <= maxMessage {
		body := make([]byte, length)
		_, err := io.ReadFull(r.in, body)
		return frame{body: body}, err
	}
	// The length may be false, so it must not swallow the messages that follow.
	ends, err := r.line(length)
	if at := lengthHeader.FindIndex(ends); at != nil {
		ends, r.unread = ends[:at[0]], ends[at[0]:]
	}
	return frame{body: ends, fault: errTooLong}, err
}

// line reads through the next line feed, or limit bytes. Of a long line it returns
// only the two ends.
func (r *frameReader) line(limit int64) ([]byte, error) {
	line := r.unread
	r.unread = nil
	for limit > 0 && !bytes.HasSuffix(line, []byte("\n")) {
		if _, err := r.in.Peek(1); err != nil {
			return nil, err
		}
		chunk, _ := r.in.Peek(int(min(int64(r.in.Buffered()), limit)))
		if i := bytes.IndexByte(chunk, '\n'); i >= 0 {
			chunk = chunk[:i+1]
		}
		line = append(line, chunk...)
		if len(line) > 2*keptEnds {
			line = append(line[:keptEnds], line[len(line)-keptEnds:]...)
		}
		_, _ = r.in.Discard(len(chunk)) // it is buffered
		limit -= int64(len(chunk))
	}
	return line, nil
}

func writeFrame(out io.Writer, body []byte) error {
	_, err := fmt.Fprintf(out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	return err
}
