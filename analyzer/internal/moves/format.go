package moves

import "github.com/tfsteady/tfsteady/analyzer/internal/addrs"

// Format returns a moved block as terraform fmt lays it out, ending in a newline.
func Format(from, to addrs.Address) string {
	return "moved {\n  from = " + from.String() + "\n  to   = " + to.String() + "\n}\n"
}
