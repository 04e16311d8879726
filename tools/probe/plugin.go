package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"
)

// A message is a protobuf message of plugin protocol 5, by field number. The
// protocol's generated code is internal to its library, and five calls suffice.
type message map[protowire.Number][][]byte

func parseMessage(b []byte) message {
	m := message{}
	for len(b) > 0 {
		number, kind, size := protowire.ConsumeField(b)
		if size < 0 {
			break
		}
		_, _, tag := protowire.ConsumeTag(b)
		content := b[tag:size]
		if kind == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(content)
		}
		m[number] = append(m[number], content)
		b = b[size:]
	}
	return m
}

func (m message) bytes(n protowire.Number) []byte {
	if len(m[n]) == 0 {
		return nil
	}
	return m[n][0]
}

func (m message) text(n protowire.Number) string    { return string(m.bytes(n)) }
func (m message) nested(n protowire.Number) message { return parseMessage(m.bytes(n)) }

func (m message) number(n protowire.Number) uint64 {
	v, _ := protowire.ConsumeVarint(m.bytes(n))
	return v
}

func field(n protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, n, protowire.BytesType), content)
}

// A request collects the fields of a message, and the first error in encoding one.
type request struct {
	body []byte
	err  error
}

func (r request) text(n protowire.Number, s string) request {
	return request{slices.Concat(r.body, field(n, []byte(s))), r.err}
}

func (r request) value(n protowire.Number, v cty.Value, ty cty.Type) request {
	packed, err := msgpack.Marshal(v, ty)
	return request{slices.Concat(r.body, field(n, field(1, packed))), errors.Join(r.err, err)}
}

// attributePath joins the names in an AttributePath, and drops its indexes and keys.
func attributePath(m message) string {
	var names []string
	for _, step := range m[1] {
		if name := parseMessage(step).text(1); name != "" {
			names = append(names, name)
		}
	}
	return strings.Join(names, ".")
}

// A diagnostic is an error that a provider reports.
type diagnostic struct{ path, text string }

func (d diagnostic) Error() string { return d.text }

func diagnostics(raw [][]byte) []diagnostic {
	const severityError = 1
	var all []diagnostic
	for _, b := range raw {
		if m := parseMessage(b); m.number(1) == severityError {
			all = append(all, diagnostic{attributePath(m.nested(4)), m.text(2) + ": " + m.text(3)})
		}
	}
	return all
}

func firstError(raw [][]byte) error {
	if all := diagnostics(raw); len(all) > 0 {
		return all[0]
	}
	return nil
}

// errCrash means that the provider died or hung, and has been started again.
var errCrash = errors.New("the provider crashed")

// A plugin is a running, configured provider.
type plugin struct {
	name, binary string
	stub         *stub
	settings     *block
	types        map[string]*block
	cmd          *exec.Cmd
	client       *http.Client
}

func (p *plugin) start() error {
	p.stop()
	cmd := exec.Command(p.binary)
	cmd.Env = p.stub.environment()
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err = cmd.Start(); err != nil {
		return err
	}
	p.cmd = cmd
	line, err := bufio.NewReader(stdout).ReadString('\n')
	handshake := strings.Split(line, "|")
	if err != nil || len(handshake) < 4 {
		return fmt.Errorf("%s gave no handshake: %q", p.binary, line)
	}
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	p.client = &http.Client{Transport: &http.Transport{
		Protocols: &protocols,
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			return net.Dial("unix", handshake[3])
		},
	}}
	if p.types == nil {
		if err = p.readSchema(); err != nil {
			return fmt.Errorf("reading the schema: %w", err)
		}
	}
	if err = p.configure(); err != nil {
		return fmt.Errorf("configuring: %w", err)
	}
	p.client.Timeout = time.Minute
	return nil
}

func (p *plugin) stop() {
	if p.cmd != nil {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
		p.cmd = nil
	}
}

func (p *plugin) readSchema() error {
	m, err := p.post("GetSchema", request{})
	if err != nil {
		return err
	}
	p.settings, err = readBlock(m.nested(1).bytes(2))
	if err != nil {
		return err
	}
	p.types = map[string]*block{}
	for _, raw := range m[2] {
		entry := parseMessage(raw)
		p.types[entry.text(1)], err = readBlock(entry.nested(2).bytes(2))
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *plugin) configure() error {
	settings, err := p.stub.settings(p.name, p.settings)
	if err != nil {
		return err
	}
	m, err := p.post("Configure", request{}.text(1, "1.11.5").value(2, settings, p.settings.typ))
	if err != nil {
		return err
	}
	return firstError(m[1])
}

// post makes one gRPC call.
func (p *plugin) post(method string, r request) (message, error) {
	if r.err != nil {
		return nil, r.err
	}
	const header = 5 // a flag for compression, and the length
	frame := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(r.body))), r.body...)
	response, err := p.client.Post("http://localhost/tfplugin5.Provider/"+method, "application/grpc", bytes.NewReader(frame))
	if err != nil {
		return nil, errors.Join(errCrash, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, errors.Join(errCrash, err)
	}
	if len(body) < header {
		return nil, errors.New(response.Header.Get("Grpc-Message"))
	}
	return parseMessage(body[header:]), nil
}

// call is post, but starts the provider again if the call killed it. If that fails
// the plugin is left stopped.
func (p *plugin) call(method string, r request) (message, error) {
	m, err := p.post(method, r)
	if errors.Is(err, errCrash) {
		if failed := p.start(); failed != nil {
			p.stop()
			return nil, errors.Join(err, failed)
		}
	}
	return m, err
}

// validate returns the errors in a configuration of a type.
func (p *plugin) validate(typ string, config cty.Value) []diagnostic {
	m, _ := p.call("ValidateResourceTypeConfig", request{}.text(1, typ).value(2, config, p.types[typ].typ))
	return diagnostics(m[1])
}

// A plan is a provider's answer for one object.
type plan struct {
	state cty.Value
	// forces holds the paths that require replacement.
	forces map[string]bool
	// sdk is set for a type of the older Plugin SDK, not of the Plugin Framework.
	sdk bool
}

// plan plans a create if prior is null, and an update otherwise.
func (p *plugin) plan(typ string, prior, config cty.Value) (plan, error) {
	schema := p.types[typ]
	proposed := config
	if !prior.IsNull() {
		proposed = schema.propose(prior, config)
	}
	m, err := p.call("PlanResourceChange",
		request{}.text(1, typ).value(2, prior, schema.typ).value(3, proposed, schema.typ).value(4, config, schema.typ))
	if err = errors.Join(err, firstError(m[4])); err != nil {
		return plan{}, err
	}
	result := plan{forces: map[string]bool{}, sdk: m.number(5) == 1}
	for _, path := range m[2] {
		result.forces[attributePath(parseMessage(path))] = true
	}
	result.state, err = msgpack.Unmarshal(m.nested(1).bytes(1), schema.typ)
	if err == nil && result.state.IsNull() {
		err = errors.New("the plan has no object")
	}
	return result, err
}
