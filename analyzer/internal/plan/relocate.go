package plan

import (
	"cmp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
)

// A relocation pairs objects that the plan deletes with instances that it creates.
//
// Pairs depend on each other: a policy is the same only if its role is. So the work goes
// in rounds, surest first. While two instances are unpaired, references to them are
// taken to agree if their types do. At the end each pair is judged again without that
// allowance.
type relocation struct {
	*comparison
	orphans []*Change
	// free holds the new instances that no object has claimed.
	free  map[*eval.Instance]bool
	index *candidateIndex
	// heirs are the pairs so far, by the old instance. guessed marks those that only
	// names tell from their rivals, and anonymous those that neither an argument nor
	// their place identifies.
	heirs              map[*eval.Instance]*eval.Instance
	guessed, anonymous map[*eval.Instance]bool
	// kin holds the pairs of module instances that have an object in common.
	kin       map[[2]*eval.Module]bool
	referrers map[*eval.Instance][]reference
	// oldUsers and newUsers are filled in when they are first needed.
	oldUsers, newUsers map[*eval.Instance][]user
}

// The rounds. Each is tried only when those before it find nothing.
const (
	// byArguments takes pairs that something identifies, and whose arguments fit best.
	byArguments = iota
	// byContext lets references, neighbours, and an equal name or key break a tie.
	byContext
	// anonymously also takes objects that no argument identifies.
	anonymously
	// byName lets a similar name break a tie.
	byName
)

// relocate gives an heir to each deleted object that lives on at another address.
func (c *comparison) relocate(changes []*Change) {
	r := &relocation{
		comparison: c, free: map[*eval.Instance]bool{}, kin: map[[2]*eval.Module]bool{},
		heirs: map[*eval.Instance]*eval.Instance{}, guessed: map[*eval.Instance]bool{}, anonymous: map[*eval.Instance]bool{},
	}
	var vacated []*Change
	for _, change := range changes {
		if change.IsUnclaimed() {
			vacated = append(vacated, change)
		}
	}
	if len(vacated) == 0 {
		return
	}
	r.begin(vacated)
	for len(r.orphans) > 0 && !c.spent() && r.advance() {
		r.orphans = slices.DeleteFunc(r.orphans, func(o *Change) bool { return r.heirs[o.Old] != nil })
	}
	r.settle(vacated)
}

// hasDormantHeirs reports whether a block is gone without an heir, and its module has a new one
// of its type without instances.
func (c *comparison) hasDormantHeirs(changes []*Change) bool {
	seen := map[*eval.Expansion]bool{}
	return slices.ContainsFunc(changes, func(change *Change) bool {
		x := change.Old.Expansion
		if !change.IsUnclaimed() || change.Vacancy.Block != nil || seen[x] {
			return false
		}
		seen[x] = true
		home := x.Module.Counterpart(c.after.root)
		return home != nil && c.before.root.Spend(len(home.Frame.Module.Blocks)/8) && slices.ContainsFunc(home.Frame.Module.Blocks, func(b *analyzer.Block) bool {
			if !b.HoldsObjects() {
				return false
			}
			step := addrs.StepOf(b, addrs.Key{})
			return step.Type == change.Old.Address.Last().Type && c.before.named(x.Module, step) == nil && len(members(c.after.expand(home, b))) == 0
		})
	})
}

// begin takes over the pairs that were made within blocks, and finds what is left.
func (r *relocation) begin(vacated []*Change) {
	var newcomers []*eval.Instance
	r.after.walk(r.after.root, func(now *eval.Instance) {
		if r.arrivals()[now] == nil {
			r.free[now] = true
			newcomers = append(newcomers, now)
		}
	})
	supposed := r.supposeKeys(vacated, newcomers)
	lenient := r.newDiffer(r.nameOfOld(true), r.nameOfNew(true))
	var partnered []*Change
	for _, change := range vacated {
		for _, now := range supposed[change.Old] {
			if !r.free[now] {
				r.free[now], newcomers = true, append(newcomers, now)
			}
		}
		now := r.partner(change.Old)
		if now != nil && supposed[change.Old] == nil && (r.followsElement(change.Old) || !lenient.liken(change.Old, now).conflict) {
			partnered = append(partnered, change)
		} else {
			r.orphans = append(r.orphans, change)
		}
	}
	for _, change := range partnered {
		r.pair(change.Old, r.partner(change.Old))
	}
	for _, old := range r.objects {
		if r.fate(old).Shift != nil {
			delete(r.free, r.partner(old))
		}
	}
	r.index = r.newCandidateIndex(newcomers)
	r.referrers = r.findReferrers()
}

// followsElement reports whether an object was paired by the element that its block, or
// a call around it, selects by position, or as the one instance behind a switch that comes
// or goes. That outweighs a difference in arguments.
func (r *relocation) followsElement(old *eval.Instance) bool {
	for ; old != nil; old = old.Expansion.Module.Call {
		m := r.match(old.Expansion)
		positional := old.EachKey != nil && old.EachKey.Positional()
		if m.switched() || (m.was != nil && (m.was.main != nil || positional)) {
			return true
		}
	}
	return false
}

func (r *relocation) pair(old, now *eval.Instance) {
	r.heirs[old] = now
	delete(r.free, now)
	r.kin[[2]*eval.Module{old.Expansion.Module, now.Expansion.Module}] = true
}

// heirOf returns the instance that stands for an old one, so far as is known.
func (r *relocation) heirOf(old *eval.Instance) *eval.Instance {
	if change := r.changes[old]; change != nil && change.Action == Delete && change.Shift == nil {
		return r.heirs[old]
	}
	return cmp.Or(r.partner(old), r.after.instanceAt(r.planned(old)))
}

func (r *relocation) nameOfOld(lenient bool) func(*eval.Instance) string {
	return func(old *eval.Instance) string {
		switch now := r.heirOf(old); {
		case now != nil:
			return now.Address.String()
		case lenient:
			return "unpaired " + kindOf(old)
		default:
			return "gone " + old.Address.String()
		}
	}
}

func (r *relocation) nameOfNew(lenient bool) func(*eval.Instance) string {
	return func(now *eval.Instance) string {
		if lenient && r.free[now] {
			return "unpaired " + kindOf(now)
		}
		return now.Address.String()
	}
}

// advance makes the pairs of the first round that has any.
func (r *relocation) advance() bool {
	d := r.newDiffer(r.nameOfOld(true), r.nameOfNew(true))
	votes := r.votes()
	var all []*candidate
	for _, orphan := range r.orphans {
		for _, now := range r.index.candidates(d, orphan.Old) {
			if !r.free[now] || !r.before.root.Spend(20) {
				continue
			}
			one := &candidate{old: orphan.Old, now: now, likeness: d.liken(orphan.Old, now)}
			one.voted, one.related = votes[[2]*eval.Instance{one.old, now}], r.areKin(one.old, now)
			if r.isPlausible(d, one) {
				all = append(all, one)
			}
		}
	}
	for round := byArguments; round <= byName; round++ {
		if r.choose(all, round) {
			return true
		}
	}
	return false
}

// areKin reports whether two instances lie in module instances that stand for each other.
func (r *relocation) areKin(old, now *eval.Instance) bool {
	was, is := old.Expansion.Module, now.Expansion.Module
	if was.Call == nil {
		return is.Call == nil || r.kin[[2]*eval.Module{was, is}]
	}
	return r.kin[[2]*eval.Module{was, is}] || childOf(r.partner(was.Call)) == is
}

// The least share of their arguments that two instances must agree in, if their names
// agree and if they do not, and the least lead that tells a candidate from its rival.
const (
	minNamedScore = 0.25
	minScore      = 0.65
	minLead       = 0.1
)

func (r *relocation) isPlausible(d *differ, one *candidate) bool {
	switch {
	case one.conflict:
		return false
	case one.voted:
		return one.score >= minNamedScore
	case one.isNested():
		return true
	case one.unsure && !one.named && !one.keepsName():
		return false
	case one.score < minNamedScore, one.score < minScore && !one.named && !one.linked:
		return false
	case one.old.Address.Block().Equal(one.now.Address.Block()) && (!one.related || one.old.Key != one.now.Key):
		// Another key is another element, unless the arguments single the object out.
		// Otherwise one user's generated password would go to the next.
		return one.isTelling() && r.index.isUnique(d, one.old)
	default:
		return true
	}
}

// isAnchored reports whether more than chance makes the arguments agree.
func (r *relocation) isAnchored(one *candidate) bool {
	return one.named || one.voted || (one.linked && !r.waits(one.old))
}

// mayBeAnonymous reports whether an object that nothing identifies may be paired for
// looking alike. It may not if what uses it, or what stands beside it, is destroyed.
func (r *relocation) mayBeAnonymous(one *candidate) bool {
	was := one.old.Expansion.Module
	if one.keepsPlace() {
		return true
	}
	isLeft := func(ref reference) bool { return r.heirOf(ref.from) == nil }
	if refs := r.referrers[one.old]; len(refs) > 0 && !slices.ContainsFunc(refs, func(ref reference) bool { return !isLeft(ref) }) {
		return false
	}
	return one.related || was.Call == nil || !slices.ContainsFunc(r.orphans, func(o *Change) bool {
		return o.Old.Expansion.Module == was && r.before.hasName(o.Old)
	})
}

// choose makes each pair in which either is the other's only best.
func (r *relocation) choose(all []*candidate, round int) bool {
	best, tied := map[*eval.Instance]*candidate{}, map[*eval.Instance]bool{}
	for _, one := range all {
		for _, end := range []*eval.Instance{one.old, one.now} {
			order := 1
			if best[end] != nil {
				order = one.compare(best[end], round)
			}
			if order >= 0 {
				tied[end] = order == 0
				best[end] = one
			}
		}
	}
	var chosen []*candidate
	for _, one := range all {
		if best[one.old] != one || best[one.now] != one || tied[one.old] || tied[one.now] {
			continue
		}
		if r.isAnchored(one) || (round >= anonymously && r.mayBeAnonymous(one)) {
			chosen = append(chosen, one)
		}
	}
	for _, one := range chosen {
		r.pair(one.old, one.now)
		r.guessed[one.old] = round == byName
		r.anonymous[one.old] = !one.named && !one.linked && !one.keepsPlace() && (!isCall(one.old) || !one.worded)
	}
	return len(chosen) > 0
}

// settle drops the pairs that rest on others that were never made, and records the rest.
func (r *relocation) settle(vacated []*Change) {
	for dropped := true; dropped && !r.spent(); {
		dropped = false
		d := r.newDiffer(r.nameOfOld(false), r.nameOfNew(false))
		for _, change := range vacated {
			old, now := change.Old, r.heirs[change.Old]
			change.Heir, change.Evidence = nil, 0
			if now == nil {
				continue
			}
			like := d.liken(old, now)
			byElement := now == r.partner(old) && r.followsElement(old)
			if !byElement && (like.conflict || r.joinsNewcomer(old, now)) {
				delete(r.heirs, old)
				dropped = true
				continue
			}
			change.Heir, change.Evidence = now, r.evidence(d, old, now, like)
		}
	}
	for _, change := range vacated {
		if change.Heir != nil {
			r.bequests[change.Heir] = change
		}
	}
}

// joinsNewcomer reports whether an argument that identifies an instance is the id of an
// object that is only now created, or comes from one that takes the place of a destroyed
// one. What was deployed cannot have had that.
func (r *relocation) joinsNewcomer(old, now *eval.Instance) bool {
	was, is := r.before.argumentMap(old), r.after.argumentMap(now)
	return slices.ContainsFunc(r.after.identityOf(now), func(path string) bool {
		source, attribute := r.after.attributeOf(is[path])
		if was[path] == nil || !r.free[source] || isCall(source) || r.moves.Imports(source.Address) {
			return false
		}
		earlier, _ := r.before.attributeOf(was[path])
		return isID(attribute) || (earlier != nil && kindOf(earlier) == kindOf(source) && r.heirOf(earlier) == nil)
	})
}
