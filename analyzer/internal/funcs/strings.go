package funcs

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// formatlist formats row by row, so that one unknown element spoils only its row.
func formatlist(host Host, args values) *value.Value {
	if !args[0].IsPrimitive() {
		return invalid()
	}
	rows := -1
	for _, arg := range args[1:] {
		if isOrdered(arg) {
			if rows >= 0 && rows != arg.Len() {
				return invalid()
			}
			rows = arg.Len()
		}
	}
	if rows < 0 {
		rows = 1
	}
	format := library(stdlib.FormatFunc, formatCost)
	results := make(values, rows)
	for row := range results {
		if !host.Charge(len(args)) {
			return nil
		}
		operands := slices.Clone(args)
		for i, arg := range args[1:] {
			if isOrdered(arg) {
				operands[i+1] = arg.Elems()[row]
			}
		}
		results[row] = format.apply(host, "format", operands)
		if results[row] == nil {
			results[row] = value.Derive("format", operands...).Typed(cty.String)
		}
	}
	return value.NewList(cty.String, results)
}

// replace takes a search string between slashes for a regular expression.
func replace(host Host, s []string) *value.Value {
	text, search, with := s[0], s[1], s[2]
	if len(search) < 2 || search[0] != '/' || search[len(search)-1] != '/' {
		if !host.Charge(textCost(strings.Count(text, search), len(with))) {
			return nil
		}
		return value.Str(strings.ReplaceAll(text, search, with))
	}
	pattern := search[1 : len(search)-1]
	if !host.Charge(matchCost(pattern, text) + textCost(len(text)+1, len(with))) {
		return nil
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return invalid()
	}
	return value.Str(re.ReplaceAllString(text, with))
}

func timecmp(_ Host, s []string) *value.Value {
	a, errA := time.Parse(time.RFC3339, s[0])
	b, errB := time.Parse(time.RFC3339, s[1])
	if errA != nil || errB != nil {
		return invalid()
	}
	return value.Int(a.Compare(b))
}
