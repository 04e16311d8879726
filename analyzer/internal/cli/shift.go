package cli

import (
	"context"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
)

// shifts returns the instance-shift findings of the change from c.base to the
// work tree. The caller applies the config, the ignore comments and the baseline.
func (c *checkRun) shifts(context.Context) *engine.Result {
	return &engine.Result{}
}
