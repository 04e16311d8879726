package engine

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/ignore"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A Result is the outcome of a run. It holds no syntax trees, and every file in
// it is named by its vfs name.
type Result struct {
	Findings []Finding
	Notices  []scope.Notice
	// Errors are the parts of the job that could not be done.
	Errors []error
	// Sources holds the bytes of every file that a finding, trail or fix points into.
	Sources map[string][]byte
	// Modules and Files count what was checked.
	Modules, Files int
	// Ignored counts the findings that comments hid.
	Ignored int
}

// A Finding is a rule's finding, placed and named for the user.
type Finding struct {
	Rule     string
	Severity analyzer.Severity
	// Module is the directory of the module whose check gave the finding.
	Module string
	// Address is the enclosing block within Module, or "".
	Address string
	Range   hcl.Range
	// Header is the header of the block in Module that the finding belongs to. For
	// a finding in a template file it is the block that renders it.
	Header               hcl.Range
	Label, Message, Hint string
	Fingerprint          string
	Trail                []analyzer.Step
	Fix                  *analyzer.Fix
	Shifts               []Shift
	// Details are lines that tell of the first few Shifts.
	Details []string
	// Below is set for a finding that only a caller brings about. It holds the places
	// in called modules where an ignore comment applies to it.
	Below []hcl.Range
	// HideSource keeps the lines of Range out of reports: they may hold a secret.
	HideSource bool

	// unlessCalled is the comment of an unused-ignore finding, if a caller may yet use it.
	unlessCalled *ignore.Comment
}

// InCaller reports whether the fault lies in a called module.
func (f Finding) InCaller() bool { return len(f.Below) > 0 }

// SafeFix returns the finding's fix if it may be applied unseen, or else nil.
func (f Finding) SafeFix() *analyzer.Fix {
	if f.Fix != nil && f.Fix.Safe && len(f.Fix.Edits) > 0 {
		return f.Fix
	}
	return nil
}

// A Shift is one deployed resource instance that a change gives another address.
type Shift struct {
	From, To string
}
