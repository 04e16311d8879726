package syntax

import (
	"strings"
	"testing"
)

func nest(before, middle, after string, n int) string {
	return strings.Repeat(before, n) + middle + strings.Repeat(after, n)
}

func TestLimits(t *testing.T) {
	const deep, line = 2 * MaxNesting, "echo this is one ordinary line of a script\n"
	for want, exprs := range map[string][]string{
		"nesting limit": {
			nest("(", "1", ")", deep), nest("(", "", "", deep), nest("{a=", "1", "}", deep), nest("[for k, v in x : ", "1", "]", deep),
			nest(`"${`, "1", `}"`, deep), nest("!", "a", "", deep), nest("- ", "a", "", deep), nest("a==b?1:", "0", "", deep),
			nest("a>=b?1:", "0", "", deep), nest("", "a", "[*]", deep), nest("", "a", "[b]", deep), "(" + nest("1+\n", "1", "", deep) + ")",
			"{for k in x :" + nest("!\n", "k => k", "", deep) + "}", `"` + nest("%{/**/if a}", "", "%{endif}", deep) + `"`,
			`"${aws:userid}${` + nest("(", "1", ")", deep) + `}"`,
		},
		"limit on literal text": {
			"<<E\n${é}" + strings.Repeat(line, 23_000) + "E", `"${é}` + strings.Repeat("$a", 150_000) + `"`,
			"<<E\n${é}" + strings.Repeat("${a}\n\n", 60_000) + "E",
		},
		"limit of 500000 tokens": {"[" + strings.Repeat("1,", maxItemTokens/2) + "]"},
		"length limit":           {strings.Repeat("9", maxNumberLength+1)},
		"exponent limit":         {"1e1001", `"${1.5E-1001}"`, "1e99999999999999999999"},
		"": {
			"<<E\n%{if a}" + strings.Repeat(line, 23_000) + "%{endif}\nE", "<<-E\n" + strings.Repeat("  %{ if a ~}\n  b\n  c\n  %{ endif ~}\n", 20_000) + "E",
			"<<-E\n" + strings.Repeat("  "+line, 60_000) + "E", "<<E\r\n" + strings.Repeat("echo $HOME ${a}\r\n", 60_000) + "E",
			nest("(", "1", ")", MaxNesting-10), "1e1000", "[" + strings.Repeat("a.b[0],", deep) + "]", "{\n" + strings.Repeat("a : b.c # d\n", deep) + "}",
			`"` + strings.Repeat("%{if a}(%{endif}", deep) + `"`, "<<E\n" + strings.Repeat("((\n", deep) + "E",
		},
	} {
		for _, expr := range exprs {
			err := Parse("a.tf", []byte("b {\n a = "+expr+"\n}\n")).Err
			if want == "" && err != nil || want != "" && (err == nil || !err.Limit || !strings.Contains(err.Message, want)) {
				t.Errorf("%.40q: got %+v, want %q", expr, err, want)
			}
		}
	}
}

func TestEveryEntryIsGuarded(t *testing.T) {
	parens, arrays := nest("(", "1", ")", 2*MaxNesting), nest("[", "1", "]", 2*MaxNesting)
	_, expression := ParseExpression("", []byte(parens))
	_, template := ParseTemplate("", []byte("${"+parens+"}"))
	for name, err := range map[string]*Error{
		"expression":  expression,
		"template":    template,
		"JSON tfvars": ParseValues("a.tfvars.json", []byte(`{"a":`+arrays+`}`)).Err,
		"JSON number": ParseValues("a.tfvars.json", []byte(`{"a":1e-5000}`)).Err,
		"JSON file":   Parse("a.tf.json", []byte(`{"locals":{"a":`+arrays+`}}`)).Err,
		"JSON string": Parse("a.tf.json", []byte(`{"locals":{"a":"${`+parens+`}"}}`)).Err,
		"tfvars":      ParseValues("a.tfvars", []byte("a = "+arrays)).Err,
		"blocks":      Parse("a.tf", []byte(nest("b {\n", "", "}\n", 2*MaxNesting))).Err,
		"recovery":    Parse("a.tf", []byte("b {\n"+strings.Repeat("b {\na }\n", maxItemBlocks+1)+"}\n")).Err,
		"tokens":      Parse("a.tf", []byte(strings.Repeat("\n", MaxTokens+1))).Err,
	} {
		if err == nil || !err.Limit {
			t.Errorf("%s: got %+v, want a limit", name, err)
		}
	}
	// The apostrophe stops the first scan, so only the 0.11 reader sees the depth.
	if f := Parse("a.tf", []byte("b {\n a = \"${'}\"\n c = "+arrays+"\n}\n")); f.Err == nil {
		t.Error("deep nesting passed as 0.11")
	}
}
