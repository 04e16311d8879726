// Package rules holds tfsteady's built-in rules.
//
// They use only the public API of package analyzer, so each is also an example of
// a rule that a team could write. The rules that the engine itself reports, such
// as invalid-file, are added by the driver.
package rules

import "github.com/tfsteady/tfsteady/analyzer"

// All returns the built-in rules.
func All() []*analyzer.Rule {
	return []*analyzer.Rule{
		countOverKeys,
		countOverList,
		forEachIndex,
		setproductIndex,
		positionInValue,
		unescapedTemplate,
		overEscapedTemplate,
		inlineRouteDrift,
		routeTargetMismatch,
		inlineStandaloneConflict,
		collapsedSetBlock,
		dataSourceID,
		volatileValue,
		securityGroupAsName,
		competingOwners,
		floatingImage,
		deferredDataSource,
		accountWideAttachment,
		autoscaledCapacity,
	}
}
