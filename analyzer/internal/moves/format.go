package moves

import (
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// Format returns a moved block as terraform fmt lays it out, ending in a newline.
func Format(from, to addrs.Address) string {
	return "moved {\n  from = " + from.String() + "\n  to   = " + to.String() + "\n}\n"
}

// Supported reports whether the versions that a frame and its callers require know of
// moved blocks, which came with Terraform 1.1.
func Supported(frame *scope.Frame) bool {
	for ; frame != nil; frame = frame.Parent {
		if frame.Module.Legacy || !Allowed(frame.Module.RequiredVersion()) {
			return false
		}
	}
	return true
}

// Allowed reports whether a version constraint allows a Terraform that has moved blocks.
func Allowed(constraint string) bool { return provider.Overlap(constraint, ">= 1.1.0") }
