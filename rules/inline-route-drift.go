package rules

import (
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
)

//go:embed inline-route-drift.md
var inlineRouteDriftDoc string

var inlineRouteDrift = &analyzer.Rule{
	Name:     "inline-route-drift",
	Doc:      inlineRouteDriftDoc,
	Severity: analyzer.Error,
	Run:      checkInlineRoutes,
}

func checkInlineRoutes(pass *analyzer.Pass) {
	for _, table := range pass.Module.Blocks {
		if !isRouteTable(table) {
			continue
		}
		routes := routesOf(pass, table)
		convert := sync.OnceValue(func() string { return standaloneRoutesHint(routes) })
		for _, r := range routes {
			instance, toInstance := r.surelySets("instance_id")
			eni, toInterface := r.surelySets("network_interface_id")
			switch {
			case toInstance && toInterface && r.block != nil && !pass.MayUse("aws", ">= 3.9"):
				// Naming both ids was the way to converge, until 3.9 refused it.
			case toInstance:
				reportInstanceRoute(r, instance, convert)
			case toInterface:
				reportInterfaceRoute(r, eni, convert)
			}
		}
	}
}

// surelySets returns a target argument if the route is proven to use it: a route
// needs a target and no other can be set, or an id is seen to arrive. A wrapper
// that passes every target through proves nothing.
func (r route) surelySets(name string) (routeArgument, bool) {
	arg, ok := r.argument(name)
	if !ok {
		return arg, false
	}
	arrives := slices.ContainsFunc(origins(arg.flow), func(src analyzer.Source) bool { return !src.Guarded })
	return arg, arrives || len(r.targets()) == 1
}

// reportInterfaceRoute covers the drift itself, which provider 5.0.0 ended by
// dropping instance_id from the route's set hash.
func reportInterfaceRoute(r route, arg routeArgument, convert func() string) {
	pass := r.pass
	if !pass.MayUse("aws", "< 5.0") || ignoresChanges(r.resource, "route") {
		return
	}
	severity, hint := analyzer.Error, convert()
	if pass.MayUse("aws", ">= 5.0") {
		severity = analyzer.Note
		if pass.Versions("aws") == "" {
			severity = analyzer.Warning
		}
		hint = hintLines(hint, "or require a provider that does not drift", requireAWS(pass, ">= 5.0"))
	}
	pass.Report(analyzer.Finding{
		Block: r.owner(), Range: arg.at, Label: "AWS adds instance_id", Severity: severity,
		Message: fmt.Sprintf("%s routes inline to a network interface, so on AWS provider below 5.0 every plan updates the table once the interface is attached%s",
			r.resource.Address(), awsVersionNote(pass)),
		Hint:  hint,
		Trail: firstTrail(arg.flow),
	})
}

// reportInstanceRoute promises no drift: instance_id converges from 2.70 to 4.67.
func reportInstanceRoute(r route, arg routeArgument, convert func() string) {
	pass := r.pass
	severity, hint := analyzer.Warning, convert()
	switch {
	case !pass.MayUse("aws", ">= 5.0"):
		severity = analyzer.Note
	case !pass.MayUse("aws", "< 5.0"):
		lookup, value := interfaceOfInstance(r, arg)
		severity = analyzer.Error
		hint = hintLines("replace instance_id with the instance's network interface",
			lookup, codeArguments(pass, "network_interface_id", value))
	}
	pass.Report(analyzer.Finding{
		Block: r.owner(), Range: arg.at, Label: "AWS adds network_interface_id", Severity: severity,
		Message: fmt.Sprintf("%s routes inline to instance_id, which AWS provider 5.0 and later refuse%s",
			r.resource.Address(), awsVersionNote(pass)),
		Hint:  hint,
		Trail: firstTrail(arg.flow),
	})
}

func firstTrail(flow analyzer.Flow) []analyzer.Step {
	if sources := origins(flow); len(sources) > 0 {
		return sources[0].Trail
	}
	return nil
}
