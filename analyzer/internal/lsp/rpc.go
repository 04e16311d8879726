package lsp

import (
	"encoding/json"
	"errors"
	"io"
)

// The error codes of JSON-RPC and of the protocol.
const (
	codeParse           = -32700
	codeInvalidRequest  = -32600
	codeNoMethod        = -32601
	codeInvalidParams   = -32602
	codeInternal        = -32603
	codeNotInitialized  = -32002
	codeContentModified = -32801
	codeRequestFailed   = -32803
)

// A message is a request, a notification (no ID) or a response (no Method).
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *rpcError) Error() string { return e.Message }

// decode reads a message. On failure the message still has its ID, if that could
// be read. Package json refuses nesting deeper than 10,000 before it builds anything.
func decode(body []byte) (message, error) {
	var m message
	err := json.Unmarshal(body, &m)
	if _, broken := errors.AsType[*json.SyntaxError](err); broken {
		return message{}, &rpcError{codeParse, "a message was dropped: it is not JSON, or is past the nesting limit of 10,000: " + err.Error()}
	}
	if len(m.ID) > 0 && (m.ID[0] == '{' || m.ID[0] == '[') {
		return message{}, &rpcError{codeInvalidRequest, "an id must be a number or a string"}
	}
	if err != nil || (m.Method == "" && m.Result == nil && m.Error == nil) {
		return m, &rpcError{codeInvalidRequest, "a message must be one object that names a method"}
	}
	return m, nil
}

// A handler answers one method. The result of a notification is dropped.
type handler func(s *server, params json.RawMessage) (any, error)

// request adapts a method that takes decoded parameters.
func request[P, R any](method func(*server, P) R) handler {
	return fallible(func(s *server, params P) (R, error) { return method(s, params), nil })
}

// fallible is like request for a method that may fail.
func fallible[P, R any](method func(*server, P) (R, error)) handler {
	return func(s *server, raw json.RawMessage) (any, error) {
		var params P
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &params); err != nil {
				return nil, &rpcError{codeInvalidParams, err.Error()}
			}
		}
		return method(s, params)
	}
}

// notification is like request for a method with no result.
func notification[P any](method func(*server, P)) handler {
	return request(func(s *server, params P) any {
		method(s, params)
		return nil
	})
}

// A peer writes to the editor. After a failed write it writes no more.
type peer struct {
	out io.Writer
	err error
}

func (p *peer) send(m message) {
	if p.err == nil {
		m.Version = "2.0"
		p.err = writeFrame(p.out, p.encode(m))
	}
}

func (p *peer) encode(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		p.err = err
	}
	return data
}

func (p *peer) notify(method string, params any) {
	p.send(message{Method: method, Params: p.encode(params)})
}

// ask sends a request whose answer does not matter.
func (p *peer) ask(method string, params any) {
	p.send(message{ID: p.encode(method), Method: method, Params: p.encode(params)})
}

func (p *peer) reply(id json.RawMessage, result any) {
	p.send(message{ID: id, Result: p.encode(result)})
}

func (p *peer) refuse(id json.RawMessage, err error) {
	if id == nil {
		id = json.RawMessage("null")
	}
	reason, ok := errors.AsType[*rpcError](err)
	if !ok {
		reason = &rpcError{codeInternal, err.Error()}
	}
	p.send(message{ID: id, Error: reason})
}

// log writes to the editor's log for this server.
func (p *peer) log(text string) {
	p.notify("window/logMessage", logParams{Type: severityWarning, Message: text})
}
