package report

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
)

type checkstyleReport struct {
	XMLName xml.Name         `xml:"checkstyle"`
	Version string           `xml:"version,attr"`
	Files   []checkstyleFile `xml:"file"`
}

type checkstyleFile struct {
	Name   string            `xml:"name,attr"`
	Errors []checkstyleError `xml:"error"`
}

type checkstyleError struct {
	Line     int    `xml:"line,attr"`
	Column   int    `xml:"column,attr"`
	Severity string `xml:"severity,attr"`
	Message  string `xml:"message,attr"`
	Source   string `xml:"source,attr"`
}

func writeCheckstyle(out *bytes.Buffer, r *Report) error {
	doc := checkstyleReport{Version: "5.0"}
	for _, f := range r.Findings {
		if name := r.path(f.Range.Filename); len(doc.Files) == 0 || doc.Files[len(doc.Files)-1].Name != name {
			doc.Files = append(doc.Files, checkstyleFile{Name: name})
		}
		severity := f.Severity.String()
		if f.Severity == analyzer.Note {
			severity = "info"
		}
		file, start := &doc.Files[len(doc.Files)-1], r.span(f.Range).Start
		file.Errors = append(file.Errors, checkstyleError{start.Line, start.Column, severity, r.detail(f), f.Rule})
	}
	return encodeXML(out, doc)
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Detail  string `xml:",chardata"`
}

func writeJUnit(out *bytes.Buffer, r *Report) error {
	var doc junitReport
	seen := map[string]int{}
	for _, f := range r.Findings {
		file := r.path(f.Range.Filename)
		// GitLab keeps only the first test of a name, and compares names across
		// branches, so a name is unique and has no line number.
		name := strings.Join(strings.Fields(f.Rule+" "+f.Address+" in "+file), " ")
		seen[name]++
		if seen[name] > 1 {
			name += fmt.Sprintf(" (%d)", seen[name])
		}
		doc.Suite.Cases = append(doc.Suite.Cases, junitCase{
			Class: f.Rule, Name: name, File: file, Line: r.span(f.Range).Start.Line,
			Failure: &junitFailure{Line(f.Message), f.Severity.String(), Line(r.place(f.Range)) + ": " + r.detail(f)},
		})
	}
	if failures := r.failures(); len(failures) > 0 {
		doc.Suite.Cases = append(doc.Suite.Cases, junitCase{
			Class: "tfsteady", Name: "everything was checked",
			Failure: &junitFailure{Line(failures[0]), "error", Lines(strings.Join(failures, "\n"))},
		})
	}
	failed := len(doc.Suite.Cases)
	if failed == 0 {
		doc.Suite.Cases = []junitCase{{Class: "tfsteady", Name: "no findings"}} // Jenkins fails a report without tests
	}
	doc.junitCounts = junitCounts{"tfsteady", len(doc.Suite.Cases), failed}
	doc.Suite.junitCounts = doc.junitCounts
	return encodeXML(out, doc)
}

func encodeXML(out *bytes.Buffer, doc any) error {
	raw, err := xml.MarshalIndent(doc, "", "  ")
	out.WriteString(xml.Header)
	encodeHazards(out, append(raw, '\n'), "&#%d;")
	return err
}
