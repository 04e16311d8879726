package funcs

import (
	"bytes"
	"compress/gzip"
	"crypto/sha1" //nolint:gosec // version 5 of UUIDs is defined by it
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

func base64encode(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func base64decode(_ Host, s []string) *value.Value {
	decoded, err := base64.StdEncoding.DecodeString(s[0])
	if err != nil {
		return invalid()
	}
	return utf8Text(decoded)
}

func base64gzip(host Host, s []string) *value.Value {
	if !host.Charge(1000 + len(s[0])/8) {
		return nil
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(s[0])) // a buffer does not fail
	_ = w.Flush()                // Terraform's output has the empty block that this adds
	_ = w.Close()
	return base64Text(packed.Bytes())
}

func urldecode(_ Host, s []string) *value.Value {
	decoded, err := url.QueryUnescape(s[0])
	if err != nil {
		return invalid()
	}
	return value.Str(decoded)
}

func utf8Text(src []byte) *value.Value {
	if !utf8.Valid(src) {
		return value.Fail("text that is not UTF-8")
	}
	return value.Str(string(src))
}

func base64Text(src []byte) *value.Value { return value.Str(base64.StdEncoding.EncodeToString(src)) }

func checksum(start func() hash.Hash, src []byte) []byte {
	h := start()
	h.Write(src)
	return h.Sum(nil)
}

func digest(start func() hash.Hash, encode func([]byte) string) entry {
	return stringFunc(func(s string) string { return encode(checksum(start, []byte(s))) })
}

// fileDigest takes a file that does not exist for one that a build makes, such as
// an archive, and so for the same file in each revision.
func fileDigest(name string, start func() hash.Hash, encode func([]byte) string) entry {
	return textual(1, func(host Host, s []string) *value.Value {
		switch src, err := host.ReadFile(s[0]); {
		case errors.Is(err, fs.ErrNotExist):
			return unavailable(name, values{value.Str(s[0])})
		case err != nil:
			return unreadable(value.Str(s[0]), err)
		default:
			return value.Str(encode(checksum(start, src)))
		}
	})
}

// uuidv5 follows RFC 4122.
func uuidv5(_ Host, s []string) *value.Value {
	namespace := s[0]
	if digit, ok := map[string]string{"dns": "0", "url": "1", "oid": "2", "x500": "4"}[namespace]; ok {
		namespace = "6ba7b81" + digit + "-9dad-11d1-80b4-00c04fd430c8"
	}
	id, err := hex.DecodeString(strings.ReplaceAll(namespace, "-", ""))
	if err != nil || len(id) != 16 {
		return unsure("uuidv5() with an unusual namespace")
	}
	id = checksum(sha1.New, append(id, s[1]...))
	id[6], id[8] = id[6]&0x0f|0x50, id[8]&0x3f|0x80
	return value.Str(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16]))
}
