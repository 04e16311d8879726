package rules

import (
	_ "embed"
	"regexp"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/conflict"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed account-wide-attachment.md
var accountWideAttachmentDoc string

var accountWideAttachment = &analyzer.Rule{
	Name:     "account-wide-attachment",
	Doc:      accountWideAttachmentDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		// Where the other owner is in view, inline-standalone-conflict names it.
		inConflict := sync.OnceValue(func() map[*analyzer.Block]bool { return conflict.Parents(pass) })
		for _, b := range query.Resources(pass, "aws_iam_policy_attachment") {
			holders := policyHolders(pass, b)
			if len(holders) > 0 && managedByAWS(pass, b.Argument("policy_arn")) && !inConflict()[b] {
				pass.Report(analyzer.Finding{
					Block: b, Range: b.Attr("policy_arn").Expr.Range(), Label: "shared by the whole account",
					Message: pass.Address(b) + " owns every attachment of an AWS-managed policy, so each apply detaches it from all other roles, users and groups in the account",
					Hint:    attachmentsHint(pass, b, holders),
				})
			}
		}
	},
}

// policyHolders returns the kinds of holder that an attachment lists and does not ignore.
func policyHolders(pass *analyzer.Pass, b *analyzer.Block) []string {
	return slices.DeleteFunc([]string{"role", "user", "group"}, func(kind string) bool {
		list := b.Argument(kind + "s")
		return list == nil || query.Empty(pass, list) || query.IgnoresChanges(b, kind+"s")
	})
}

var awsPolicy = regexp.MustCompile(`:iam::aws:policy/`)

func managedByAWS(pass *analyzer.Pass, arn hclsyntax.Expression) bool {
	if arn == nil {
		return false
	}
	return query.Spells(pass, arn, awsPolicy.MatchString) || slices.ContainsFunc(query.Origins(pass.Flow(arn)), func(src analyzer.Source) bool {
		lookedUp := src.Kind == analyzer.Ref && src.Block.Type == "data" && src.Block.Labels[0] == "aws_iam_policy"
		return lookedUp && !src.Guarded && query.Spells(src.In, src.Block.Argument("arn"), awsPolicy.MatchString)
	})
}

// attachmentsHint writes one resource for each holder. To attach a policy again changes nothing.
func attachmentsHint(pass *analyzer.Pass, b *analyzer.Block, holders []string) string {
	var code []string
	for _, kind := range holders {
		typ, list := "aws_iam_"+kind+"_policy_attachment", b.Argument(kind+"s")
		items, spelled := list.(*hclsyntax.TupleConsExpr)
		if !spelled {
			s := hint.NewStandalone(pass, b, typ, "")
			s.RepeatOver(list, kind, false, func(map[string]string) string { return "item" })
			s.Set(kind, s.Renames[kind+".value"])
			s.Set("policy_arn", s.Text(b.Argument("policy_arn")))
			code = append(code, s.Code())
			continue
		}
		for i, item := range items.Exprs[:min(len(items.Exprs), hint.MaxBlocks)] {
			s := hint.NewStandalone(pass, b, typ, hint.Suffix(i, len(items.Exprs)))
			s.Set(kind, s.Text(item))
			s.Set("policy_arn", s.Text(b.Argument("policy_arn")))
			code = append(code, s.Code())
		}
		code = append(code, hint.AndLikewise(len(items.Exprs)))
	}
	return hint.Lines("in its place, attach the policy to each holder, and forget the old resource: to destroy it detaches the policy",
		hint.Lines(code...), hint.Forget(pass, b))
}
