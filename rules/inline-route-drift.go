package rules

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
	"github.com/tfsteady/tfsteady/rules/internal/route"
)

//go:embed inline-route-drift.md
var inlineRouteDriftDoc string

var inlineRouteDrift = &analyzer.Rule{
	Name:     "inline-route-drift",
	Doc:      inlineRouteDriftDoc,
	Severity: analyzer.Error,
	Run:      checkInlineRoutes,
}

// A driftingRoute is a route and the argument that AWS adds to.
type driftingRoute struct {
	route.Route
	arg route.Argument
}

// One conversion cures a whole table, so each of the two arguments is reported
// once, with the table's other such routes in the trail.
func checkInlineRoutes(pass *analyzer.Pass) {
	for _, table := range pass.Module.Blocks {
		if !route.IsTable(table) {
			continue
		}
		var toInstances, toInterfaces []driftingRoute
		routes := route.Of(pass, table)
		for _, r := range routes {
			instance, toInstance := r.SurelySets("instance_id")
			eni, toInterface := r.SurelySets("network_interface_id")
			switch {
			case toInstance && toInterface && !r.Computed() && !pass.MayUse("aws", ">= 3.9"):
				// Naming both ids was the way to converge, until 3.9 refused it.
			case toInstance:
				toInstances = append(toInstances, driftingRoute{r, instance})
			case toInterface:
				toInterfaces = append(toInterfaces, driftingRoute{r, eni})
			}
		}
		if len(toInstances) > 0 {
			pass.Report(instanceRouteFinding(pass, toInstances, routes))
		}
		// Provider 5.0.0 ended the drift by dropping instance_id.
		if len(toInterfaces) > 0 && pass.MayUse("aws", "< 5.0") && !query.AWSVersionUnread(pass) && !query.IgnoresChanges(table, "route") {
			pass.Report(interfaceRouteFinding(pass, toInterfaces, routes))
		}
	}
}

func interfaceRouteFinding(pass *analyzer.Pass, drifting []driftingRoute, all []route.Route) analyzer.Finding {
	f := driftFinding(pass, drifting, all,
		"a network interface, so on AWS provider below 5.0 every plan updates the table once the interface is attached")
	f.Label = "AWS adds instance_id"
	if pass.MayUse("aws", ">= 5.0") {
		f.Severity = analyzer.Note
		if pass.Versions("aws") == "" {
			f.Severity = analyzer.Warning
		}
		f.Hint = hint.Lines(f.Hint, "or require a provider that does not drift", hint.RequireAWS(pass, ">= 5.0"))
	}
	return f
}

// instanceRouteFinding promises no drift: instance_id converges from 2.70 to 4.67.
func instanceRouteFinding(pass *analyzer.Pass, drifting []driftingRoute, all []route.Route) analyzer.Finding {
	f := driftFinding(pass, drifting, all, "instance_id, which AWS provider 5.0 and later refuse")
	f.Label = "AWS adds network_interface_id"
	switch {
	case !pass.MayUse("aws", ">= 5.0"):
		f.Severity = analyzer.Note
	case pass.MayUse("aws", "< 5.0"):
		f.Severity = analyzer.Warning
	default:
		lookup, value := route.InterfaceOfInstance(drifting[0].Route, drifting[0].arg)
		f.Hint = hint.Lines("replace instance_id with the instance's network interface",
			lookup, hint.Arguments(pass, "network_interface_id", value))
	}
	return f
}

func driftFinding(pass *analyzer.Pass, drifting []driftingRoute, all []route.Route, target string) analyzer.Finding {
	first := drifting[0]
	f := analyzer.Finding{
		Block: first.Owner(), Range: first.arg.At, Hint: route.StandaloneHint(all),
		Message: fmt.Sprintf("%s routes inline to %s%s", pass.Address(first.Resource), target, hint.AWSVersionNote(pass)),
	}
	if sources := query.Origins(first.arg.Flow); len(sources) > 0 {
		f.Trail = slices.Clone(sources[0].Trail)
	}
	for _, other := range drifting[1:min(len(drifting), hint.MaxBlocks)] {
		f.Trail = append(f.Trail, analyzer.Step{Range: other.arg.At, Note: "another such route"})
	}
	return f
}
