package rules

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed floating-image.md
var floatingImageDoc string

var floatingImage = &analyzer.Rule{
	Name:     "floating-image",
	Doc:      floatingImageDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		for _, b := range query.Resources(pass, "aws_instance", "aws_spot_instance_request") {
			// A known value is a pinned image, even if a table holds a lookup too.
			if ami := b.Argument("ami"); ami != nil && !query.IgnoresChanges(b, "ami") && !pass.EvalDefaults(ami).IsKnown() {
				checkImage(pass, b, ami)
			}
		}
	},
}

func checkImage(pass *analyzer.Pass, b *analyzer.Block, ami hclsyntax.Expression) {
	flow := pass.Flow(ami)
	// A parameter may hold a JSON document, from which the id is taken.
	documents := slices.DeleteFunc(flow.Uses(analyzer.Ref), func(src analyzer.Source) bool {
		return src.Block.Labels[0] != "aws_ssm_parameter" || !query.Spells(src.In, src.Block.Argument("name"), documentParameter.MatchString)
	})
	for _, src := range append(query.Origins(flow), documents...) {
		if src.Kind != analyzer.Ref || src.Guarded || src.Dormant || !floats(src) {
			continue
		}
		pass.Report(analyzer.Finding{
			Block: b, Range: ami.Range(), Label: "the newest image",
			Trail:   append([]analyzer.Step{{Range: src.Block.Header, Note: "finds the newest image on each run"}}, src.Trail...),
			Message: fmt.Sprintf("%s takes its ami from %s, so the vendor's next image replaces the instance", pass.Address(b), src.Block.Address()),
			Hint: hint.Lines("let the instance keep its image, and use apply -replace when it is to have a new one", hint.Ignore(pass, b, "ami"),
				"or pin the image that is deployed", hint.Arguments(pass, "ami", `"ami-..."`)),
		})
		return
	}
}

var (
	// A regular expression that is more than one name.
	openPattern = regexp.MustCompile(`[*+?[{|]|\\[dw]|[^$]$`)
	// After a colon comes a version or a label of the parameter.
	latestParameter   = regexp.MustCompile(`^/aws/service/[^:]*(latest|recommended|current)[^:]*$`)
	documentParameter = regexp.MustCompile(`/(recommended|latest)$`)
	// A whole date, as 20230516, 2023-05-16 or 2023.05.16, names one release.
	releaseDate = regexp.MustCompile(`(^|\D)20\d\d((0[1-9]|1[0-2])[0-3]\d|\\?[-.](0[1-9]|1[0-2])\\?[-.][0-3]\d(\D|$))`)
	// So does a whole version, as in PA-VM-AWS-10.2.3-*. Not RHEL-9.3.0_HVM-*, which has many builds.
	releaseVersion = regexp.MustCompile(`(^|[^\d.])\d{1,2}\.\d+\.\d+[-) ]`)
)

func openFilter(text string) bool {
	return strings.ContainsAny(text, "*?") && !releaseDate.MatchString(text) && !releaseVersion.MatchString(text)
}

func openRegex(text string) bool {
	return openPattern.MatchString(text) && !releaseDate.MatchString(text)
}

// floats reports whether a reference is to the newest of the images that someone else publishes.
func floats(src analyzer.Source) bool {
	pass, lookup := src.In, src.Block
	if lookup.Type != "data" || pass.Presence(lookup).Never {
		return false
	}
	if lookup.Labels[0] == "aws_ssm_parameter" {
		return strings.HasSuffix(src.Attr, "value") && query.Spells(pass, lookup.Argument("name"), latestParameter.MatchString)
	}
	if lookup.Labels[0] != "aws_ami" || (src.Attr != "id" && src.Attr != "image_id") || lookup.Attr("most_recent") == nil {
		return false
	}
	if newest, _ := query.ScalarText(pass.EvalDefaults(lookup.Argument("most_recent"))); newest != "true" {
		return false
	}
	filters, known := query.Filters(pass, lookup) // one that is not known may pin the image
	if !known || filters["image-id"] != nil || !byVendor(pass, cmp.Or(lookup.Argument("owners"), filters["owner-id"], filters["owner-alias"])) {
		return false
	}
	if pattern := lookup.Argument("name_regex"); pattern != nil && !query.Spells(pass, pattern, openRegex) {
		return false
	}
	for name, values := range filters {
		if mayPin := name == "name" || name == "description" || name == "creation-date" || strings.HasPrefix(name, "tag"); mayPin && !query.Spells(pass, values, openFilter) {
			return false
		}
	}
	return true
}

// byVendor reports whether the owners are known to be others. To publish one's own
// image is to deploy it, and an account that is looked up is likely one's own.
func byVendor(pass *analyzer.Pass, owners hclsyntax.Expression) bool {
	if owners == nil {
		return false
	}
	accounts, known := query.Strings(pass.EvalDefaults(owners))
	return known && len(accounts) > 0 && !slices.Contains(accounts, "self")
}
