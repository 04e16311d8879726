package cli

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// fails reports whether a finding reaches the threshold of its own module.
func (c *checkRun) fails(f engine.Finding) bool {
	threshold := c.flags.failOn
	if settings, err := c.job.Config.For(f.Module); err == nil {
		threshold = cmp.Or(threshold, settings.FailOn)
	}
	return f.Severity >= cmp.Or(threshold, analyzer.Warning)
}

// showsNoHint reports whether the output has no room for a finding's hint.
func (c *checkRun) showsNoHint(f engine.Finding) bool {
	switch format := c.flags.format.Name; {
	case c.flags.writeBaseline != "" || format == "compact":
		return true
	case c.flags.quiet:
		return !c.fails(f)
	default:
		return (format == "text" || format == "markdown") && f.Severity == analyzer.Note && !c.fails(f)
	}
}

// finish prints the report and returns the exit code.
func (c *checkRun) finish(rep report.Report) int {
	c.progress.stop()
	rep.Color, rep.Quiet, rep.Fails = c.useColor(c.flags.color), c.flags.quiet, c.fails
	shown := rep
	if c.flags.quiet {
		shown.Findings = slices.DeleteFunc(slices.Clone(rep.Findings), func(f engine.Finding) bool { return !c.fails(f) })
		shown.Notices = nil
	}
	code := c.printed(c.flags.format.Write(c.Stdout, shown), exitClean)
	if !c.flags.format.Complete {
		c.sayNotices(rep)
	}
	if rep.Fixed > 0 && !c.flags.quiet && c.flags.format.Name != "text" {
		c.say("fixed %s", report.Count(rep.Fixed, "finding"))
	}
	return max(code, c.verdict(rep))
}

func (c *checkRun) sayNotices(rep report.Report) {
	for _, n := range report.Digest(rep.Notices) {
		if !c.flags.quiet {
			c.say("%s", report.Notice(c.workDir, n))
		}
	}
}

// verdict says what went wrong, if anything did, and returns the exit code.
func (c *checkRun) verdict(rep report.Report) int {
	for _, u := range rep.Uncompared {
		c.say("tfsteady: %s: %s", vfs.Rel(c.workDir, u.File), u.Notice().Message)
	}
	switch {
	case len(rep.Errors)+len(rep.Uncompared) > 0:
		return c.fail(rep.Errors...)
	case slices.ContainsFunc(rep.Findings, c.fails):
		return exitFindings
	case len(rep.Findings) > 0:
	case rep.Compared && (len(c.job.Selection.Dirs) > 0 || c.job.Selection.HasHCL || c.flags.asFiles): // the change reaches none of them
	case rep.Modules == 0 && len(c.job.Selection.Dirs) > 0:
		c.say("tfsteady: no Terraform files to check outside what the config excludes")
	case rep.Modules == 0:
		c.say("tfsteady: no Terraform files found")
	}
	return exitClean
}

func (c *checkRun) writeBaseline(rep report.Report) int {
	c.progress.stop()
	c.sayNotices(rep)
	if len(rep.Errors) > 0 {
		defer c.say("tfsteady: the baseline was not written, since it would be incomplete")
		return c.fail(rep.Errors...)
	}
	name := c.name(c.flags.writeBaseline)
	if err := c.job.Identity(c.job.Baseline).Write(vfs.Disk{}, name, rep.Findings); err != nil {
		return c.fail(&fs.PathError{Op: "write", Path: name, Err: err})
	}
	if !c.flags.quiet {
		c.say("recorded %s in %s", report.Count(len(rep.Findings), "finding"), c.flags.writeBaseline)
	}
	return exitClean
}
