package funcs

import (
	"encoding/json"
	"strings"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// MaxYAMLRun bounds a run of digits, or of the marks that open nested blocks, in YAML.
const MaxYAMLRun = 1000

func jsondecode(host Host, s []string) *value.Value {
	text := s[0]
	brackets := strings.Count(text, "[") + strings.Count(text, "{")
	if !host.Charge(strings.Count(text, ",") + brackets) {
		return nil
	}
	// The standard decoder bounds its own depth; go-cty's does not.
	const decoderDepth = 10_000
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var doc any
	err := decoder.Decode(&doc)
	switch {
	case err != nil && brackets > decoderDepth:
		return value.TooDeep()
	case err != nil || strings.TrimSpace(text[decoder.InputOffset():]) != "":
		return value.Fail("text that is not JSON")
	default:
		return value.FromJSON(doc, value.ParseNumber)
	}
}

// yamldecode relies on aliases sharing their value: a document that repeats them is
// cheap to decode, and [value.FromCty] stops at the size limit.
func yamldecode(host Host, s []string) *value.Value {
	text := s[0]
	if longestRun(text, "0123456789_") > MaxYAMLRun || longestRun(text, "-?: \t") > MaxYAMLRun {
		return value.Exceeded("the limit of %d digits or nesting marks in a row in YAML", MaxYAMLRun)
	}
	// Each token costs as much as the brackets open around it, and each merge key as
	// much as the mappings that it copies.
	brackets := strings.Count(text, "[") + strings.Count(text, "{")
	pairs := strings.Count(text, ":") + strings.Count(text, ",") + strings.Count(text, "?")
	tokens := brackets + pairs + strings.Count(text, "\n")
	cost := tokens + product(brackets, tokens, 1000)
	if strings.Contains(text, "<<") || strings.Contains(text, "!") {
		cost += product(strings.Count(text, "*"), pairs, 20)
	}
	if !host.Charge(cost) {
		return nil
	}
	doc, err := yaml.Standard.Unmarshal([]byte(text), cty.DynamicPseudoType)
	if err != nil {
		return value.Fail("text that is not YAML")
	}
	return value.FromCty(doc)
}

func longestRun(text, chars string) int {
	var counts [256]bool
	for i := range len(chars) {
		counts[chars[i]] = true
	}
	longest, run := 0, 0
	for i := range len(text) {
		run++
		if !counts[text[i]] {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// IsDecoder reports whether a function turns the text of a data file into a value.
func IsDecoder(name string) bool {
	return name == "yamldecode" || name == "jsondecode" || name == "csvdecode"
}
