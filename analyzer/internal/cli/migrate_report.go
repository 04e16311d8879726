package cli

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/migrate"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A migrationReport tells the user what migrate did. Its text is safe for a terminal.
type migrationReport struct {
	*app
	flags  migrateFlags
	result *migrate.Result
}

func (r migrationReport) String() string {
	var text strings.Builder
	say := func(format string, args ...any) { text.WriteString(report.Line(fmt.Sprintf(format, args...)) + "\n") }
	verb, migrated := "migrated", 0
	if r.flags.diff {
		verb = "would migrate"
	}
	for _, o := range r.result.Outcomes {
		if o.Declined != nil {
			say("declined %s", strings.Join(o.Addresses, ", "))
			say("  %v", o.Declined)
			continue
		}
		migrated++
		say("%s %s", verb, strings.Join(o.Addresses, ", "))
		if o.Deployed == 0 {
			say("  keyed by %s, with no moved block, since no instance is deployed", o.Key)
		} else {
			say("  keyed by %s, with %s", o.Key, report.Count(o.Moves, "moved block"))
		}
		if len(o.Creates) > 0 {
			say("  not deployed yet, so the plan creates %s", migrate.Some(o.Creates))
		}
		if len(o.Destroys) > 0 {
			say("  no longer in the configuration, so the plan destroys %s", migrate.Some(o.Destroys))
		}
	}
	for _, note := range r.result.Notes {
		say("note: %s", note)
	}
	text.WriteString(r.byHand(migrated > 0))
	if text.Len() == 0 {
		return "nothing to migrate: no count or for_each rule reports a block of this module\n"
	}
	if migrated == 0 {
		return text.String() + "\nNo file was changed.\n"
	}

	text.WriteString("\n")
	if !r.flags.diff {
		var files []string
		for _, change := range r.result.Changes {
			files = append(files, vfs.Rel(r.workDir, change.Name))
		}
		say("Wrote %s.", strings.Join(files, ", "))
	}
	say("Assumed to be deployed: %s.", r.assumption())
	say("Run a plan in every workspace before you merge: it should show moves, and no change that you did not make yourself.")
	return text.String()
}

// byHand returns the steps that replace moved blocks, where those are all that is amiss.
func (r migrationReport) byHand(afterOthers bool) string {
	h := r.result.Handover
	if h == nil {
		return ""
	}
	text := "\nTo migrate " + migrate.Some(h.Addresses) + " without moved blocks,\n"
	if afterOthers {
		text += "first deploy what is migrated above. Then "
	}
	text += "apply the patch and run each script. Let nobody apply in between: either half alone plans\nto destroy every instance.\n"
	if dir := r.flags.scripts; dir != "" {
		git := "git"
		if from := report.PatchDir(r.workDir, h.Changes); from != r.workDir {
			git += " -C " + shell.Quote(vfs.Rel(r.workDir, from))
		}
		text += "\n  " + git + " apply < " + shell.Quote(path.Join(dir, patchName)) + "\n"
		for _, script := range h.Scripts {
			text += "  sh " + shell.Quote(path.Join(dir, script.Name)) + "\n"
		}
		return report.Lines(text)
	}
	text += "With --scripts DIR they are saved as files.\n"
	for _, script := range h.Scripts {
		text += "\n# ==== " + script.Name + "\n" + script.Text
	}
	patch := r.patch(h.Changes)
	return report.Lines(text+"\n# ==== "+patchName+"\n") + patch.Text + strings.Join(append(patch.Remarks, ""), "\n")
}

// assumption lists the evidence, with the deployments that it stands for.
func (r migrationReport) assumption() string {
	var own string
	var others, parts []string
	for _, e := range r.result.Evidence {
		switch {
		case e.State == "" && e.Own:
			own = r.flags.base + ", with " + r.ownInputs()
		case e.State == "":
			others = append(others, e.Deployment)
		case len(r.result.Evidence) == 1:
			parts = append(parts, "the instances in the state from "+e.State)
		default:
			parts = append(parts, "the state from "+e.State+" for "+e.Deployment)
		}
	}
	switch {
	case own != "" && len(others) > 0:
		own += "; and likewise with " + migrate.Some(others)
	case len(others) == 1:
		own = r.flags.base + ", with " + others[0]
	case len(others) > 0:
		own = r.flags.base + ", with each of " + migrate.Some(others)
	}
	return strings.TrimPrefix(strings.Join(append([]string{own}, parts...), "; "), "; ")
}

func (r migrationReport) ownInputs() string {
	var inputs []string
	for _, in := range r.flags.inputs {
		name, _, _ := strings.Cut(in.pair, "=")
		inputs = append(inputs, cmp.Or(in.file, "--var "+name))
	}
	switch {
	case len(inputs) > 0:
		return strings.Join(inputs, " and ")
	case r.flags.assumeDefaults:
		return "its defaults and auto-loaded tfvars files"
	default:
		return "its auto-loaded tfvars files"
	}
}
