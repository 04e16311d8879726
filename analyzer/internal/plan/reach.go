package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A reach tells which blocks a change can affect, so that the others need no evaluation.
// It goes by text and references, and may name a block too many but never one too few.
type reach struct {
	old, now *eval.Module
	files    []string
	// twins holds the twin of each frame, of either side, that the other side has too.
	twins map[*scope.Frame]*twin
}

// A twin is one chain of calls on both sides.
type twin struct {
	old, now *scope.Frame
	parent   *twin
	reached  map[string]bool // by part
}

// newReach takes the files that differ. Without any it returns nil, which reaches everything.
func newReach(old, now *eval.Module, files []string) *reach {
	if len(files) == 0 || old.Frame.Workspace != now.Frame.Workspace || old.Frame.Overlay != now.Frame.Overlay {
		return nil
	}
	r := &reach{old, now, files, map[*scope.Frame]*twin{}}
	r.addTwin(old.Frame, now.Frame, nil)
	return r
}

func (r *reach) addTwin(old, now *scope.Frame, parent *twin) {
	if old == nil || now == nil || old.Module.Dir != now.Module.Dir || old.Module.Legacy != now.Module.Legacy {
		return
	}
	t := &twin{old, now, parent, map[string]bool{}}
	r.twins[old], r.twins[now] = t, t
	for name := range old.Module.Calls {
		was, is := t.children(name)
		r.addTwin(was, is, t)
	}
}

// children returns the frames of a call, or nil for a side that has none.
func (t *twin) children(call string) (old, now *scope.Frame) {
	old, _ = t.old.Child(t.old.Module.Calls[call])
	now, _ = t.now.Child(t.now.Module.Calls[call])
	return old, now
}

// spares reports whether a block, and all inside it, is sure to be the same on both sides.
func (r *reach) spares(m *eval.Module, block *analyzer.Block) bool {
	return r != nil && r.twins[m.Frame] != nil && !r.reaches(r.twins[m.Frame], block.Address())
}

func (r *reach) reaches(t *twin, name string) bool {
	reached, ok := t.reached[name]
	if !ok {
		t.reached[name] = true // a cycle proves nothing
		reached = r.follow(t, name)
		t.reached[name] = reached
	}
	return reached
}

func (r *reach) follow(t *twin, name string) bool {
	was, is := partsIn(t.old.Module)[name], partsIn(t.now.Module)[name]
	switch {
	case was == nil || is == nil:
		return was != is
	case t.parent != nil && r.reaches(t.parent, metaPart(t.now.Call)):
		return true
	}
	reached := !sameBlock(t.old.Module, t.now.Module, was.block, is.block)
	switch is.block.Type {
	case "variable":
		if t.parent == nil {
			return r.reachesInput(name, reached)
		}
		return reached || r.reaches(t.parent, argumentPart(t.now.Call, is.block.Labels[0]))
	case "locals":
		reached = reached || r.reachesUses(t, is)
		return reached && (t.parent != nil || !areEqual(r.old.Named(name), r.now.Named(name)))
	case "module":
		return r.reachesSettings(t) || r.reaches(t, metaPart(is.block)) || r.reachesInside(t, is.block.Labels[0], reached)
	case "resource":
		return reached || r.reachesSettings(t) || r.reachesUses(t, is)
	default:
		return reached || r.reachesUses(t, is)
	}
}

func (r *reach) reachesSettings(t *twin) bool {
	return t != nil && (r.reaches(t, settingsPart) || r.reachesSettings(t.parent))
}

// reachesInput goes by the value of a root variable, which has many sources.
func (r *reach) reachesInput(name string, edited bool) bool {
	was, is := r.old.Named(name), r.now.Named(name)
	if was.Kind() != value.Unknown || is.Kind() != value.Unknown || edited {
		return !areEqual(was, is)
	}
	var ids value.Identifier
	return ids.ID(was) != ids.ID(is) || ids.ID(is).Vague
}

func areEqual(was, is *value.Value) bool {
	equal, _ := value.Equal(was, is)
	return equal
}

// reachesInside looks at what a call holds or, where that cannot be read, at what it is given.
func (r *reach) reachesInside(t *twin, call string, edited bool) bool {
	old, now := t.children(call)
	if old == nil && now == nil {
		return edited || r.reachesUses(t, partsIn(t.now.Module)["module."+call])
	}
	child := r.twins[now]
	if child == nil {
		return true
	}
	return slices.ContainsFunc(slices.Concat(old.Module.Blocks, now.Module.Blocks), func(b *analyzer.Block) bool {
		return (b.HoldsObjects() || b.Type == "output") && r.reaches(child, b.Address())
	})
}

func (r *reach) reachesUses(t *twin, p *part) bool {
	uses := p.uses()
	return uses.untold || slices.ContainsFunc(uses.endings, r.mayName) ||
		slices.ContainsFunc(uses.references, func(ref use) bool { return r.reaches(r.target(t, ref)) })
}

// target returns the one output that a reference to a call reads, or else the whole part.
func (r *reach) target(t *twin, ref use) (*twin, string) {
	call, isCall := strings.CutPrefix(ref.part, "module.")
	_, now := t.children(call)
	if !isCall || r.twins[now] == nil || r.reaches(t, metaPart(now.Call)) {
		return t, ref.part
	}
	at := 0
	if now.Call.Repeated() {
		at = 1 // after the key
	}
	if at >= len(ref.steps) || ref.steps[at] == "" {
		return t, ref.part
	}
	return r.twins[now], "output." + ref.steps[at]
}

// mayName reports whether a path with some ending may lead to a file that differs. Any path
// may once a data file does, which can be a link or be read by a template.
func (r *reach) mayName(ending string) bool {
	return slices.ContainsFunc(r.files, func(name string) bool {
		isCode := scope.IsConfig(path.Base(name)) || scope.IsValues(path.Base(name)) || path.Base(name) == scope.LockFile
		return !isCode || strings.HasSuffix(strings.ToLower(name), ending)
	})
}
