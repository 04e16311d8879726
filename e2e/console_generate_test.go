//go:build tools

package e2e

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// An expressionKind gives ways to write one kind of value, separated by " ; ". In
// forms, @ and a letter stand for an expression of the kind that has that letter.
type expressionKind struct{ leaves, forms string }

var expressionKinds = map[byte]expressionKind{
	'S': {
		`"" ; "a" ; "b" ; "B" ; "a,b" ; " a b\n" ; "1" ; "01" ; "10" ; "1.50" ; "true" ; "é" ; "e\u0301" ; "ß" ; "a/b.c/" ; "a-b_c" ; "%41+"`,
		`lower(@S) ; upper(@S) ; title(@S) ; trimspace(@S) ; chomp(@S) ; strrev(@S) ; trim(@S, @S) ; trimprefix(@S, @S) ; trimsuffix(@S, @S) ; ` +
			`substr(@S, @N, @N) ; replace(@S, @S, @S) ; replace(@S, "/([a-z])/", "$1-") ; join(@S, @L) ; join(@S, @L, @L) ; basename(@S) ; dirname(@S) ; ` +
			`format(@F, @A) ; format("%s-%v", @A, @A) ; indent(@N, @S) ; md5(@S) ; sha1(@S) ; sha256(@S) ; base64sha256(@S) ; base64encode(@S) ; ` +
			`base64decode(base64encode(@S)) ; urlencode(@S) ; uuidv5("dns", @S) ; jsonencode(@A) ; yamlencode(@A) ; tostring(@A) ; "${@A}-${@N}" ; ` +
			`"%{for v in (@L)}${v},%{endfor}" ; element(@L, @N) ; (@L)[@N] ; one(@L) ; lookup(@M, @S, @A) ; lookup(@M, @S) ; (@M)[@S] ; (@M).a ; ` +
			`coalesce(@S, @S) ; coalesce(@A, @A) ; regex(@R, @S) ; (@B ? @S : @A) ; try(@S, @S) ; cidrhost(@C, @N) ; cidrnetmask(@C) ; @C`,
	},
	'N': {
		`0 ; 0 ; 1 ; 1 ; 2 ; 3 ; 10 ; -1 ; -2 ; 1.5 ; 0.1 ; 33 ; 255 ; 40000 ; "1"`,
		`length(@L) ; length(@M) ; length(@S) ; index(@L, @A) ; (@N + @N) ; (@N - @N) ; (@N * @N) ; (@N / @N) ; (@N % @N) ; (-(@N)) ; abs(@N) ; ` +
			`ceil(@N) ; floor(@N) ; max(@N, @N) ; min((@L)...) ; signum(@N) ; sum(@L) ; sum([@N, @N]) ; parseint(@S, 16) ; pow(@N, 2) ; tonumber(@A) ; (@B ? @N : @N)`,
	},
	'B': {
		`true ; false ; "true"`,
		`(@A == @A) ; (@L == @L) ; (@M != @M) ; (@N < @N) ; (@N >= @N) ; (@B && @B) ; (@B || @B) ; (!@B) ; contains(@L, @A) ; contains(@L, @S) ; ` +
			`alltrue([@B, @A]) ; anytrue([@A, @B]) ; alltrue(@L) ; startswith(@S, @S) ; endswith(@S, @S) ; strcontains(@S, @S) ; can(@A) ; tobool(@A)`,
	},
	'L': {
		`[] ; ["a"] ; ["b", "a", "b"] ; ["a", "", "B"] ; [1, 2] ; [10, 9, 1] ; ["1", 1, true] ; ["10", "9"] ; ["a", null] ; [["a"], ["b", "c"]] ; [[], ["a"]] ; ` +
			`[{a = "x"}, {a = 1}] ; [{a = 2, b = "y"}, {a = 1}] ; tolist(["b", "a"]) ; tolist([2, 1]) ; toset(["b", "a"]) ; toset([10, 9]) ; compact([""]) ; toset([])`,
		`[@S, @S] ; [@A, @A] ; [@M, @M] ; [@L, @L] ; tolist(@L) ; toset(@L) ; sort(@L) ; distinct(@L) ; compact(@L) ; reverse(@L) ; flatten(@L) ; ` +
			`flatten([@L, @A]) ; concat(@L, @L) ; coalescelist(@L, @L) ; coalesce(@L, @L) ; slice(@L, @N, @N) ; slice(@L, 0, 1) ; chunklist(@L, @N) ; ` +
			`keys(@M) ; values(@M) ; range(@N) ; range(@N, @N, @N) ; split(@S, @S) ; regexall(@R, @S) ; formatlist(@F, @L) ; formatlist("%s-%s", @L, @A) ; ` +
			`setunion(@L, @L) ; setintersection(@L, @L) ; setsubtract(@L, @L) ; setproduct(@L, @L) ; matchkeys(@L, @L, @L) ; ` +
			`matchkeys(["x", "y"], [@A, @A], @L) ; (@A)[*] ; (@L)[*].a ; [for v in (@L) : v if @B] ; [for k, v in (@A) : [k, v]] ; (@B ? @L : @L) ; ` +
			`cidrsubnets(@C, @N, @N) ; fileset(@D, @G) ; jsondecode(jsonencode(@L)) ; yamldecode(yamlencode(@L))`,
	},
	'M': {
		`{} ; {a = "x"} ; {b = "y", a = "x"} ; {a = 1, b = "2"} ; {a = null} ; {a = ["x"], b = ["x", "y"]} ; {a = {b = 1}} ; {1 = "a", 10 = "b"} ; ` +
			`tomap({a = "x"}) ; tomap({a = 1, b = 2}) ; tomap({a = true}) ; tomap({a = tolist(["y", "x"])}) ; tomap({a = toset(["x"])}) ; tomap({a = {b = "x"}}) ; tomap({})`,
		`{a = @A, b = @A} ; {(@S) = @A, (@A) = @S} ; merge(@M, @M) ; merge(@M, @A) ; merge((@L)...) ; tomap(@M) ; zipmap(@L, @L) ; zipmap([@S, @A], [@A, @A]) ; ` +
			`transpose(@M) ; {for k, v in (@L) : v => k} ; {for k, v in (@L) : v => k...} ; {for k, v in (@M) : upper(k) => v} ; (@B ? @M : @M) ; ` +
			`coalesce(@M, @M) ; lookup(@M, "z", @A) ; jsondecode(@S) ; yamldecode(@S) ; csvdecode(@S)`,
	},
	'C': {
		`"10.0.0.0/16" ; "10.1.2.3/24" ; "010.01.0.0/016" ; "0.0.0.0/0" ; "10.0.0.1/32" ; "2001:db8::/32" ; "2001:0db8:0:100::/56" ; "10.0.0.0"`,
		`cidrsubnet(@C, @N, @N) ; cidrsubnet(@C, 8, @N) ; cidrsubnet(@C, 48, @N) ; cidrsubnet(@C, 70, 590295810358705651712)`,
	},
	'F': {leaves: `"%s" ; "%d" ; "%03d" ; "%v" ; "%q" ; "%.1f" ; "%x" ; "%t" ; "%-4s|" ; "%#v" ; "%[1]s%[1]s" ; "a"`},
	'R': {leaves: `"a" ; "[a-z]+" ; "(.)(.)" ; "(?P<a>[0-9])" ; "^$" ; "(a)|(b)" ; "("`},
	'D': {leaves: `"." ; "" ; "files" ; "files/" ; "./files/sub" ; "files/sub/.." ; "absent" ; "files/t.csv"`},
	'G': {leaves: `"t.*" ; "**/t.*" ; "/**/*.yaml" ; "/files/*" ; "files/**" ; "*/*.{csv,yaml}" ; "./t.[a-c]sv" ; "t.[^c]*" ; "t.[!c]*" ; "sub/../t.???" ; "s**/*" ; "t.csv" ; "sub"`},
}

func anyKind(random *rand.Rand) byte { return "SSSNBLLLMM"[random.IntN(10)] }

var placeholder = regexp.MustCompile(`@[A-Z]`)

// generateExpression writes an expression of a kind, or of any for A. Now and then
// an operand is null or of another kind, to try conversions and errors.
func generateExpression(random *rand.Rand, kind byte, depth int) string {
	pick := func(choices string) string {
		all := strings.Split(choices, " ; ")
		return all[random.IntN(len(all))]
	}
	if kind == 'A' {
		kind = anyKind(random)
	}
	if depth == 0 || expressionKinds[kind].forms == "" {
		return pick(expressionKinds[kind].leaves)
	}
	return placeholder.ReplaceAllStringFunc(pick(expressionKinds[kind].forms), func(found string) string {
		switch n := random.IntN(40); {
		case found == "@D" || found == "@G": // another string might lead out of the directory
		case n == 0:
			return pick(`null ; tostring(null) ; tolist(null)`)
		case n <= 2:
			found = "@A"
		}
		return generateExpression(random, found[1], random.IntN(depth))
	})
}
