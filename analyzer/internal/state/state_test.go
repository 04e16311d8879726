package state

import (
	"strings"
	"testing"
)

const pulled = `{"version": 4, "resources": [
  {"module": "module.a[\"p\"]", "mode": "managed", "type": "t", "name": "x", "instances": [
    {"index_key": "10", "attributes": {"input": {"value": {"name": "web", "pins": [1, "hunter2"]}, "type": ["object", {}]}},
     "sensitive_attributes": [[{"type": "get_attr", "value": "input"}, {"type": "index", "value": {"value": "pins", "type": "string"}},
       {"type": "index", "value": {"value": 1, "type": "number"}}]]},
    {"index_key": "10", "deposed": "00aa", "attributes": {}}]},
  {"mode": "data", "type": "t", "name": "d", "instances": [{"index_key": 10}, {"index_key": 2}]}]}`

const shown = `{"format_version": "1.0", "values": {"root_module": {
  "resources": [{"mode": "data", "type": "t", "name": "d", "index": 10}, {"mode": "data", "type": "t", "name": "d", "index": 2}],
  "child_modules": [{"address": "module.a[\"p\"]", "resources": [
    {"mode": "managed", "type": "t", "name": "x", "index": "10", "values": {"input": {"name": "web", "pins": [1, "hunter2"]}},
     "sensitive_values": {"input": {"pins": [false, true]}}},
    {"mode": "managed", "type": "t", "name": "x", "index": "10", "deposed_key": "00aa"}]}]}}}`

func TestBothFormatsReadAlike(t *testing.T) {
	const want = `{input = {name = "web", pins = [1, (sensitive)]}}`
	wide := "\xff\xfe" + strings.Join(strings.Split(pulled, ""), "\x00") + "\x00"
	for name, src := range map[string]string{"pull": pulled, "show": shown, "BOM": "\xef\xbb\xbf" + pulled, "UTF-16": wide} {
		t.Run(name, func(t *testing.T) {
			all, err := Read(strings.NewReader(src))
			if err != nil {
				t.Fatal(err)
			}
			var addresses []string
			for _, inst := range all {
				addresses = append(addresses, inst.Address.String())
			}
			if got := strings.Join(addresses, " "); got != `data.t.d[2] data.t.d[10] module.a["p"].t.x["10"]` {
				t.Fatalf("addresses: %s", got)
			}
			if got := all[2].Attrs(); got.String() != want || got.Known() {
				t.Errorf("attributes: %s", got)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	resource := func(rest string) string {
		return `{"version": 4, "resources": [{"mode": "managed", "type": "t", "name": "x", ` + rest + `}]}`
	}
	for _, c := range []struct{ src, want string }{
		{" \n", "empty"},
		{`{"version": 4, "hunter2": hunter2}`, "not valid JSON"},
		{`{"version": "hunter2"}`, "not the output of"},
		{`{"hunter2": 1}`, "not the output of"},
		{`{"version": 3, "backend": {}}`, "not the output of"},
		{`{"version": 3}`, "version 4"},
		{`{"encrypted_data": "hunter2"}`, "encrypted"},
		{`{"format_version": "1.2", "planned_values": {}}`, "a plan"},
		{resource(`"module": "hunter2"`), "malformed"},
		{resource(`"instances": [{"index_key": ["hunter2"]}]`), "malformed"},
		{resource(`"instances": [{"index_key": 1e999999999}]`), "malformed"},
		{resource(`"instances": [{}, {}]`), "two objects"},
		{strings.Repeat("[", MaxDepth+1), "nesting limit"},
		{"[" + strings.Repeat("0,", MaxValues) + "0]", "values"},
		{resource(`"instances": [{}` + strings.Repeat(",{}", MaxObjects) + "]"), "limit of 100000 objects"},
		{strings.Repeat(" ", MaxSize+1), "size limit"},
	} {
		_, err := Read(strings.NewReader(c.src))
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60s: got %v, want an error about %q that quotes nothing", c.src, err, c.want)
		}
	}
}
