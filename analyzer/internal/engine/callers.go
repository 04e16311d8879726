package engine

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// calls records which of the checked modules call which.
type calls struct {
	mu sync.Mutex
	// callers holds the modules that lead to each directory, and open those with a
	// suggestion that rests on their inputs.
	callers map[string][]string
	open    []string
}

func (all *calls) add(c *checker) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.callers == nil {
		all.callers = map[string][]string{}
	}
	top := c.frames[0].Module.Dir
	for _, f := range c.frames[1:] {
		all.callers[f.Module.Dir] = append(all.callers[f.Module.Dir], top)
	}
	if c.suggester.Open {
		all.open = append(all.open, top)
	}
}

// outermost returns, in order, the callers of a module that no other calls.
func (all *calls) outermost(dir string) []string {
	dirs := slices.Compact(slices.Sorted(slices.Values(all.callers[dir])))
	return slices.DeleteFunc(dirs, func(caller string) bool { return all.callers[caller] != nil })
}

// consultCallers works out again the hints of the modules that turned out to be called.
func (r *run) consultCallers(ctx context.Context, result *Result) {
	type key struct {
		module, rule, address string
		at                    hcl.Range
	}
	again := newRun(r.Options)
	again.Progress, again.callers = nil, map[string][]string{}
	for _, dir := range r.calls.open {
		if callers := r.calls.outermost(dir); len(callers) > 0 {
			again.callers[dir] = callers
		}
	}
	places, named, hints := map[key]*Finding{}, map[string]bool{}, map[string]int{}
	for i, f := range result.Findings {
		if again.callers[f.Module] != nil {
			places[key{f.Module, f.Rule, f.Address, f.Range}], named[f.Rule] = &result.Findings[i], true
			hints[f.Module]++
		}
	}
	again.Rules = slices.DeleteFunc(slices.Clone(r.Rules), func(rule *analyzer.Rule) bool { return !named[rule.Name] })
	// The modules are few, so the one with the most hints starts first or keeps all waiting.
	found := again.check(ctx, slices.SortedFunc(maps.Keys(hints), func(a, b string) int { return hints[b] - hints[a] }))
	for _, f := range found.Findings {
		if first := places[key{f.Module, f.Rule, f.Address, f.Range}]; first != nil {
			first.Hint, first.Suggestion = f.Hint, f.Suggestion
		}
	}
	maps.Copy(result.Sources, found.Sources)
}

// callersOf returns the frames of a module below the callers that the run knows.
func (r *run) callersOf(m *scope.Module) []*scope.Frame {
	var frames []*scope.Frame
	for _, dir := range r.callers[m.Dir] {
		caller, err := r.Loader.Load(dir)
		if err != nil {
			continue // it was told when that was checked
		}
		frames = append(frames, slices.DeleteFunc(scope.NewFrames(caller, r.inputs(dir), nil), func(f *scope.Frame) bool { return f.Module.Dir != m.Dir })...)
	}
	return frames
}

func (r *run) inputs(dir string) []scope.Input {
	if r.Inputs == nil {
		return nil
	}
	return r.Inputs(dir)
}
