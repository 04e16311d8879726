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
	// Changes are what the work tree destroys and replaces, if it was Compared with a base.
	Changes  []Change
	Compared bool
	// Judged holds the rules of a change that found something, shown or not. So it tells
	// whether there may be more than Changes.
	Judged []string
	// Uncompared is what a change reaches, and a limit or git kept from being compared.
	Uncompared []Uncompared
	// Errors are the parts of the job that could not be done.
	Errors []error
	// Sources holds the bytes of every file that a finding, trail or fix points into.
	Sources map[string][]byte
	// Modules and Files count what was checked.
	Modules, Files int
	// Ignored counts the findings that comments hid.
	Ignored int
}

// An Uncompared is a deployment, or a file of some, whose fate under a change is not
// known although the code would tell. It fails the run with exit code 2.
type Uncompared struct {
	// File is the deployment's directory, or the file that could not be had.
	File string
	// Deployment is the name of the deployment, or "" for all that use File.
	Deployment string
	// Cause is the limit or git's failure, as in "it is past the limit of 10 steps".
	Cause error
}

// Notice words it for the user.
func (u Uncompared) Notice() scope.Notice {
	message := "not compared with the base: " + u.Cause.Error()
	if u.Deployment != "" && u.Deployment != "." {
		message = "deployment " + u.Deployment + " was " + message
	}
	return scope.Notice{File: u.File, Message: message}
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
	Fix, Suggestion      *analyzer.Fix
	Shifts               []Shift
	Moves                []Move
	// Deployment names the one that a finding of a change is about. Subject tells it from
	// the others of its rule and block.
	Deployment, Subject string
	// Details are lines that tell of the first few objects that a change touches.
	Details []string
	// Below is set for a finding that only a caller brings about. It holds the places
	// in called modules where an ignore comment applies to it.
	Below []hcl.Range
	// HideSource keeps the lines of Range out of reports: they may hold a secret.
	HideSource bool
	// HideFix keeps the edits of Fix out of reports, for the same reason.
	HideFix bool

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
