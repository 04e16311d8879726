package value

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func parse(t *testing.T, text string) hclsyntax.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return expr
}

func literal(t *testing.T, text string) *Value {
	t.Helper()
	v, diags := parse(t, text).Value(nil)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return FromCty(v)
}

func typeOf(t *testing.T, text string) cty.Type {
	t.Helper()
	ty, diags := typeexpr.TypeConstraint(parse(t, text))
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return ty
}

func show(v *Value) string {
	if v.Failed() {
		return "error"
	}
	return v.String()
}

func unset(name string) *Value { return NewUnknown(Cause{Reason: Unset, Name: name}) }

func tuple(elems ...*Value) *Value { return NewTuple(elems) }

func TestConvert(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`1.50`, `string`, `"1.5"`},
		{`"007"`, `number`, `7`},
		{`"true"`, `bool`, `true`},
		{`"yes"`, `bool`, `error`},
		{`null`, `list(string)`, `null`},
		{`[1, "a", true]`, `list(any)`, `["1", "a", "true"]`},
		{`[1, true]`, `list(any)`, `error`},
		{`["b", "a", "b"]`, `set(string)`, `["a", "b"]`},
		{`[10, 9]`, `set(number)`, `[9, 10]`},
		{`[10, 9]`, `set(string)`, `["10", "9"]`},
		{`{ b = 1, "a b" = 2 }`, `map(string)`, `{"a b" = "2", b = "1"}`},
		{`{ a = 1, extra = 2 }`, `object({ a = string, b = optional(number) })`, `{a = "1", b = null}`},
		{`{}`, `object({ a = string })`, `error`},
		{`[1]`, `tuple([string, string])`, `error`},
		{`{ a = 1 }`, `list(number)`, `error`},
	} {
		if got := show(Convert(literal(t, c.from), typeOf(t, c.to))); got != c.want {
			t.Errorf("%s as %s is %s, want %s", c.from, c.to, got, c.want)
		}
	}
}

func TestUnify(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{`number`, `string`, `string`},
		{`number`, `bool`, ``},
		{`any`, `bool`, `bool`},
		{`tuple([number])`, `tuple([string])`, `tuple([string])`},
		{`tuple([number])`, `tuple([])`, `list(number)`},
		{`set(number)`, `list(number)`, `list(number)`},
		{`set(number)`, `tuple([string])`, `set(number)`},
		{`object({a=number})`, `object({b=string})`, `map(string)`},
		{`list(string)`, `map(string)`, ``},
	} {
		got := ""
		if ty, ok := Unify([]cty.Type{typeOf(t, c.a), typeOf(t, c.b)}); ok {
			got = typeexpr.TypeString(ty)
		}
		if got != c.want {
			t.Errorf("%s and %s unify to %q, want %q", c.a, c.b, got, c.want)
		}
	}
}

func TestIndex(t *testing.T) {
	list, object := literal(t, `["a", "b"]`), literal(t, `{ "1" = "x" }`)
	for _, c := range []struct {
		of, key *Value
		want    string
	}{
		{list, Int(1), `"b"`},
		{list, Str("0"), `"a"`},
		{list, Int(2), "error"},
		{list, Int(-1), "error"},
		{list, unset("var.i"), "(unknown)"},
		{object, Int(1), `"x"`},
		{object, Str("k"), "error"},
		{NullOf(cty.DynamicPseudoType), Str("k"), "error"},
		{unset("var.m"), Str("k"), "var.m.k"},
		{unset("var.m"), Str("k").Concealed(), "var.m[(sensitive)]"},
	} {
		if got := show(Index(c.of, c.key)); got != c.want {
			t.Errorf("%s[%s] is %s, want %s", c.of, c.key, got, c.want)
		}
	}
}

func TestEqualityAndIdentity(t *testing.T) {
	x, y := unset("var.x"), unset("var.y")
	now := NewUnknown(Cause{Reason: Volatile, Name: "uuid()"})
	for name, c := range map[string]struct {
		a, b                 *Value
		equal, known, sameID bool
	}{
		"equal texts":          {Str("a"), Str("a").Concealed(), true, true, true},
		"a number and a text":  {Int(1), Str("1"), false, true, true},
		"one reference":        {Index(x, Str("k")), Index(unset("var.x"), Str("k")), false, false, true},
		"two references":       {x, y, false, false, false},
		"a known difference":   {tuple(x, Int(1)), tuple(x, Int(2)), false, true, false},
		"a volatile function":  {now, now, false, false, false},
		"null and empty":       {NullOf(cty.String), Str(""), false, true, false},
		"differently nested":   {tuple(tuple(), Int(1)), tuple(tuple(Int(1))), false, true, false},
		"a position, as it is": {Position(1), Int(1), true, true, true},
	} {
		var ids Identifier
		equal, known := Equal(c.a, c.b)
		sameID := ids.ID(c.a) == ids.ID(c.b) && !ids.ID(c.a).Vague
		if equal != c.equal || known != c.known || sameID != c.sameID {
			t.Errorf("%s: equal %v, known %v, the same ID %v", name, equal, known, sameID)
		}
	}
	unplaced, web := Identifier{Unplaced: true}, Str("-web")
	if unplaced.ID(Str("0-web").From("template", Position(0), web)) != unplaced.ID(Str("1-web").From("template", Position(1), web)) {
		t.Error("a text is not recognised at another position")
	}
}

func TestMarks(t *testing.T) {
	object := literal(t, `{ k = "v", on = true }`)
	for name, c := range map[string]struct {
		v                 *Value
		want              string
		sensitive, secret bool
	}{
		"sensitive as a whole":  {object.SensitiveIf(true), "(sensitive)", true, true},
		"a part of that":        {Index(object.SensitiveIf(true), Str("k")), "(sensitive)", true, true},
		"revealed":              {object.SensitiveIf(true).Revealed(), `{k = "v", on = true}`, false, false},
		"concealed in a list":   {tuple(Str("a"), Str("b").Concealed()), `["a", (sensitive)]`, false, true},
		"concealed in a set":    {Convert(tuple(Int(2).Concealed(), Int(1)), cty.Set(cty.String)), `["1", (sensitive)]`, false, true},
		"computed from it":      {tuple(Str("x")).From("split", Str("x").Concealed()), "[(sensitive)]", false, true},
		"private with its keys": {object.Private(), "{(sensitive) = (sensitive), (sensitive) = true}", false, false},
	} {
		if c.v.String() != c.want || c.v.Sensitive() != c.sensitive || c.v.Secret() != c.secret {
			t.Errorf("%s: %s, sensitive %v, secret %v", name, c.v, c.v.Sensitive(), c.v.Secret())
		}
	}
}

func TestLimits(t *testing.T) {
	deep, wide := Int(1), Int(1)
	for range MaxDepth + 1 {
		deep, wide = tuple(deep), tuple(wide, wide)
	}
	for name, v := range map[string]*Value{
		"nesting": deep, "shared parts": wide, "text": Str(strings.Repeat("x", MaxWeight*BytesPerWeight)),
		"exponent": ParseNumber("1e2000"), "digits": ParseNumber(strings.Repeat("1", MaxDigits+1)),
	} {
		if !v.Troubled() || v.Failed() || v.Causes()[0].Reason != Limit {
			t.Errorf("%s is not past a limit", name)
		}
	}
}
