// Probe writes the table of the arguments that force replacement, by asking provider
// binaries for plans. The script run, beside this file, installs and confines them.
//
//	probe ask PROVIDER BINARY REPORTS [TYPE...]
//	probe table MAJOR=REPORTS... > TABLE
//
// The first form records what one release answers, as a line of JSON for each type.
// It adds the given types to the file, or else those that the file lacks.
// The second draws the conclusions, in the format that package provider describes.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) >= 4 && args[0] == "ask":
		err = ask(args[1], args[2], args[3], args[4:])
	case len(args) >= 2 && args[0] == "table":
		err = writeTable(os.Stdout, args[1:])
	default:
		err = errors.New("usage: probe ask PROVIDER BINARY REPORTS [TYPE...] | probe table MAJOR=REPORTS")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "probe:", err)
		os.Exit(1)
	}
}

// readReports returns the last report on each type in a file.
func readReports(path string) (map[string]report, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	reports := map[string]report{}
	for decoder := json.NewDecoder(f); decoder.More(); {
		var r report
		if err := decoder.Decode(&r); err != nil {
			return nil, fmt.Errorf("reading %s: %w", path, err)
		}
		reports[r.Type] = r
	}
	return reports, nil
}

func ask(provider, binary, path string, types []string) error {
	if err := onlyLoopback(); err != nil {
		return err
	}
	w, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer w.Close()
	done, err := readReports(path)
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "probe")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	stub, err := startStub(home)
	if err != nil {
		return err
	}
	defer stub.close()
	p := &plugin{name: provider, binary: binary, stub: stub}
	defer p.stop()
	if err := p.start(); err != nil {
		return err
	}
	if len(types) == 0 {
		types = filter(slices.Sorted(maps.Keys(p.types)), func(typ string) bool { return done[typ].Type == "" })
	}
	for _, typ := range filter(types, func(typ string) bool { return p.types[typ] != nil }) {
		r := probeType(p, typ)
		if p.cmd == nil {
			return fmt.Errorf("the provider did not start again after %s crashed it", typ)
		}
		if err := json.NewEncoder(w).Encode(r); err != nil {
			return err
		}
	}
	return nil
}
