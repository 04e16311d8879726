package migrate

import (
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A target is a block to migrate, by its address without keys.
type target struct {
	address addrs.Address
	id      blockID
	// rank is its place in the report.
	rank int
	// named is set if the user named the block. One that is optional only shares
	// the collection of another, so declining it does not fail the run.
	named, optional bool
}

// A blockID is the same for a block through whichever call it is reached, and in any version.
type blockID struct{ dir, address string }

func idOf(m *scope.Module, b *analyzer.Block) blockID { return blockID{m.Dir, b.Address()} }

// Rules are the names of the rules whose findings migrate mends.
func Rules() []string {
	return []string{"count-over-keys", "count-over-list", "for-each-index", "setproduct-index"}
}

// targets returns the blocks to migrate. Outer ones come first, since the moves
// inside a module instance are written with its new key.
func (r *run) targets() ([]target, error) {
	var all []target
	for _, text := range r.Addresses {
		addr, ok := addrs.Parse(text)
		if !ok {
			return nil, fmt.Errorf("%q is not the address of a block, such as aws_x.y, module.y or module.y.aws_x.z", text)
		}
		addr = addr.Block()
		if _, b := r.current.find(addr); b != nil {
			all = append(all, target{address: addr, named: true})
		} else if reason := r.unreachable(addr); reason != nil {
			r.result.Outcomes = append(r.result.Outcomes, Outcome{Addresses: []string{addr.String()}, Declined: reason})
		} else {
			return nil, r.notFound(addr)
		}
	}
	if len(r.Addresses) == 0 {
		result := r.Reported(r.current.dirs())
		if len(result.Errors) > 0 {
			return nil, result.Errors[0]
		}
		all = r.reported(result.Findings)
	}
	slices.SortStableFunc(all, func(a, b target) int { return len(a.address) - len(b.address) })
	for i, t := range all {
		frame, b := r.current.find(t.address)
		all[i].id, all[i].rank = idOf(frame.Module, b), i
		r.queued[all[i].id] = true
	}
	return all, nil
}

func (r *run) reported(findings []engine.Finding) []target {
	var all []target
	for _, finding := range findings {
		addr, ok := addrs.Parse(finding.Address)
		frames := r.current.framesOf(finding.Module)
		if !ok || len(frames) == 0 || !slices.Contains(Rules(), finding.Rule) {
			continue
		}
		addr = slices.Concat(moves.Path(frames[0]), addr)
		if _, b := r.current.find(addr); b != nil {
			all = append(all, target{address: addr})
		}
	}
	return all
}

// notFound explains an address that the root does not have. A finding in a child
// module gives the address within that module, so the user may have meant that.
func (r *run) notFound(addr addrs.Address) error {
	if full := r.current.ending(addr, ""); full != nil {
		return fmt.Errorf("%s is in a module that this one calls; run: tfsteady migrate %s %s", addr, full, r.Flags)
	}
	for _, dir := range r.snapshot.Graph().Modules {
		if !vfs.Within(dir, r.Dir) || r.snapshot.Graph().IsCalled(dir) {
			continue
		}
		if other, err := r.disk.at(dir); err == nil && other.ending(addr, "") != nil {
			return fmt.Errorf("this module has no %s; run: cd %s && tfsteady migrate %s %s", addr, shell.Quote(r.rel(dir)), other.ending(addr, ""), r.Flags)
		}
	}
	return fmt.Errorf("this module has no resource or module call %s", addr)
}

// unreachable says why a call on the way to an address cannot be followed, if so.
func (r *run) unreachable(addr addrs.Address) error {
	for n := len(addr) - 1; n > 0; n-- {
		if frame, call := r.current.find(addr[:n]); call != nil {
			if _, err := frame.Child(call); err != nil {
				return obstacle.New(obstacle.CallElsewhere, addr[:n], err)
			}
		}
	}
	return nil
}
