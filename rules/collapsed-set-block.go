package rules

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/endpoint"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed collapsed-set-block.md
var collapsedSetBlockDoc string

var collapsedSetBlock = &analyzer.Rule{
	Name:     "collapsed-set-block",
	Doc:      collapsedSetBlockDoc,
	Severity: analyzer.Error,
	Run: func(pass *analyzer.Pass) {
		for _, b := range pass.Module.Blocks {
			if query.ResourceType(b) == "aws_route53_resolver_endpoint" && !pass.Presence(b).Never {
				for _, repeat := range endpoint.Repeats(pass, b) {
					reportCollapse(pass, repeat)
				}
			}
		}
	},
}

// reportCollapse goes by the provider's version. It keeps the ip_address blocks in a set, and
// tells them apart by subnet_id alone up to 4.39, and by subnet_id and ip from 4.40.
func reportCollapse(pass *analyzer.Pass, repeat endpoint.Repeat) {
	b, old := repeat.Block, pass.MayUse("aws", "< 4.40")
	if !repeat.SameIP && (!old || query.AWSVersionUnread(pass)) {
		return
	}
	subnet := b.Argument("subnet_id")
	f := analyzer.Finding{Block: b, Range: subnet.Range(), Label: "the same subnet again", Trail: repeat.Trail}
	merger := "the provider merges them"
	if repeat.SameIP {
		f.Hint = distinctAddressHint(pass, b, subnet)
		if old {
			f.Hint = hint.Lines(f.Hint, "an address of its own counts from provider 4.40", hint.RequireAWS(pass, ">= 4.40"))
		}
	} else {
		merger = "AWS provider below 4.40" + hint.AWSVersionNote(pass) + " merges them"
		f.Hint = hint.Lines("use a subnet for each address, or require a provider that tells them apart by ip", hint.RequireAWS(pass, ">= 4.40"))
		if pass.MayUse("aws", ">= 4.40") {
			f.Severity = analyzer.Warning
		}
	}
	f.Message = fmt.Sprintf("%s has several ip_address blocks for one subnet, so %s and the endpoint gets fewer addresses than are written", pass.Address(b), merger)
	pass.Report(f)
}

// distinctAddressHint writes the block with an address of its own.
func distinctAddressHint(pass *analyzer.Pass, b *analyzer.Block, subnet hclsyntax.Expression) string {
	text := hint.Quote(pass, subnet)
	host := fmt.Sprint(10 + slices.Index(b.Parent.Blocks, b))
	if b.Repeat != nil {
		host = fmt.Sprintf("10 + index(tolist(%s), %s.value)", hint.Quote(pass, b.Repeat), b.Iterator)
		switch pass.Flow(b.Repeat).Shape() {
		case analyzer.ShapeList:
			host = "10 + " + b.Iterator + ".key"
		case analyzer.ShapeMap:
			host = fmt.Sprintf("10 + index(keys(%s), %s.key)", hint.Quote(pass, b.Repeat), b.Iterator)
		default:
		}
	}
	ip := `"A-FREE-ADDRESS-IN-THE-SUBNET"`
	if base, ok := strings.CutSuffix(text, ".id"); ok && strings.HasPrefix(strings.TrimPrefix(base, "data."), "aws_subnet.") {
		ip = fmt.Sprintf("cidrhost(%s.cidr_block, %s)", base, host)
	}
	return hint.Lines("use another subnet, or give the block an address of its own", hint.Arguments(pass, "subnet_id", text, "ip", ip))
}
