package engine

// A Change is a delete or a replacement that a plan of the work tree is sure to hold.
type Change struct {
	// Deployment is the name of the deployment, and Dir the vfs name of its directory.
	Deployment, Dir string
	// Address is the one that the plan gives.
	Address string
	// Action is "delete" or "replace".
	Action string
	// Rule is the rule that explains it, whether or not its finding is shown.
	Rule string
	// Forces are the arguments that force a replacement.
	Forces []string
}

// A Move is a moved block that the module in Dir lacks.
type Move struct {
	Dir, From, To string
}
