package plan

import (
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A vote says that one feature has the same value in an old and a new row.
type vote struct{ old, now int }

// votes returns the votes of features whose values differ between all rows.
func (p *pairing) votes(features []feature) []vote {
	var votes []vote
	for _, f := range features {
		rows := make(map[value.ID]int, len(f.is.cells))
		for row, id := range f.is.cells {
			rows[id] = row
		}
		for old, id := range f.was.cells {
			if now, ok := rows[id]; ok && !p.done[old] && !p.taken[now] {
				votes = append(votes, vote{old, now})
			}
		}
	}
	return votes
}

// byMajority pairs rows that more than half of the voters agree on. Those of the main
// element are among them twice, as picks too, and so settle a tie. A row stays if as
// many of the witnesses speak for the row that takes its address.
func (p *pairing) byMajority(voters, witnesses []feature) {
	agreeing := func(old, now int) int {
		return len(filter(witnesses, func(f feature) bool { return f.was.cells[old] == f.is.cells[now] }))
	}
	tally := map[vote]int{}
	for _, v := range p.votes(voters) {
		heir := p.heir[v.old]
		stays := len(witnesses) > 0 && heir >= 0 && heir != v.now && !p.taken[heir] && agreeing(v.old, heir) >= agreeing(v.old, v.now)
		tally[v]++
		if 2*tally[v] > len(voters) && !stays {
			p.link(v.old, v.now)
		}
	}
}

// byNeighbours settles what has no majority. Two rows that share a string with each
// other and none with any third are one element if a neighbour moves along with it.
// Without one, they may as well be an element that goes and another that comes.
func (p *pairing) byNeighbours(voters []feature) {
	const several = -1
	nowOf, oldOf := map[int]int{}, map[int]int{}
	note := func(only map[int]int, row, other int) {
		if earlier, ok := only[row]; ok && earlier != other {
			other = several
		}
		only[row] = other
	}
	for _, v := range p.votes(voters) {
		note(nowOf, v.old, v.now)
		note(oldOf, v.now, v.old)
	}
	mutual := func(old, now int) bool {
		chosen, ok := nowOf[old]
		return ok && chosen == now && now != several && oldOf[now] == old
	}
	along := func(old, now int) bool {
		inRange := old >= 0 && old < len(p.done) && now >= 0 && now < len(p.taken)
		return inRange && (mutual(old, now) || p.partner[p.old.Instances[old]] == p.now.Instances[now])
	}
	for old, heir := range p.heir {
		switch now := nowOf[old]; {
		case !mutual(old, now) || now == heir:
		case along(old-1, now-1) || along(old+1, now+1):
			p.link(old, now)
		default:
			p.tied = true
		}
	}
}
