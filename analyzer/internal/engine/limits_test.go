package engine_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestARuleSaysWhenItMeetsALimit(t *testing.T) {
	repeat := func(format string, times int) string {
		var out strings.Builder
		for i := range times {
			out.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
		}
		return out.String()
	}
	endpoint := func(blocks int) string {
		return "resource \"aws_route53_resolver_endpoint\" \"dns\" {\n" + repeat("ip_address { subnet_id = \"subnet-#\" }\n", blocks) + "}\n"
	}
	roles := func(pairs int) string {
		return repeat(`
variable "name#" {}
variable "other#" {}
resource "aws_iam_role" "r#" {
  name = var.name#
  inline_policy {}
}
resource "aws_iam_role_policy" "p#" { role = var.other# }
`, pairs)
	}
	for _, tt := range []struct{ within, past, want string }{
		{endpoint(100), endpoint(101), "the limit of 100 ip_address blocks"},
		{roles(100), roles(101), "the limit of 10000 comparisons"},
	} {
		if got := checkAll(t, treeOf(t, map[string]string{"main.tf": tt.within})).Notices; len(got) > 0 {
			t.Errorf("within %s: got %v", tt.want, got)
		}
		if got := checkAll(t, treeOf(t, map[string]string{"main.tf": tt.past})).Notices; len(got) != 1 || !strings.Contains(got[0].Message, tt.want) {
			t.Errorf("past %s: got %v", tt.want, got)
		}
	}
}

func TestAnUnreadFileMayHoldTheProviderVersion(t *testing.T) {
	got := verdicts(checkAll(t, treeOf(t, map[string]string{
		"versions.tf": "terraform {\n",
		"main.tf":     "resource \"aws_route_table\" \"x\" {\n  route { network_interface_id = \"eni-0a\" }\n}\n",
	})))
	if len(got) != 1 || !strings.HasPrefix(got[0], "invalid-file") {
		t.Errorf("got %q", got)
	}
}
