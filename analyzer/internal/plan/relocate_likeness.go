package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A likeness is how far a new instance has the arguments of a deployed object.
type likeness struct {
	// conflict is set if it is surely another object: a move would not save this one.
	conflict bool
	equal    bool
	// named is set if the arguments that identify it agree and hold text of its own,
	// and linked if they agree and only refer to other objects.
	named, linked bool
	// owned is set if it is part of the same other object, whichever provider block reaches that.
	owned bool
	// unsure is set if an argument that identifies it only may agree.
	unsure bool
	// worded is set if any argument that agrees holds text.
	worded bool
	// score is the share of the arguments that agree.
	score float64
}

// isTelling reports whether the arguments can tell the object from another at all.
func (l likeness) isTelling() bool { return l.named || l.linked || (l.equal && l.worded) }

func (d *differ) liken(old, now *eval.Instance) likeness {
	was, is := d.before.argumentMap(old), d.after.argumentMap(now)
	identity := slices.Concat(d.before.identityOf(old), d.after.identityOf(now))
	paths := writtenPaths(was, is)
	d.inherit(old, now, was, is)
	ignored := ignoredIn(now.Expansion.Block)

	var like likeness
	unlike, differing := 0.0, map[string]bool{}
	for _, difference := range d.differences(d.after.typeOf(now), was, is) {
		path := difference.Path
		differing[path] = true
		sure := d.relate(orNull(was[path]), orNull(is[path])) != provider.Unsure
		renamed := sure && was[path] != nil && is[path] != nil && slices.Contains(identity, path)
		argument, _, _ := strings.Cut(path, ".")
		replaces := difference.Effect == provider.Replaces && !ignored.covers(argument)
		like.conflict = like.conflict || renamed || replaces
		if !sure && isRepeatedCode(old, now, argument) {
			continue
		}
		like.unsure = like.unsure || (!sure && slices.Contains(identity, path) && !d.mostlySpells(was[path], is[path]))
		unlike += 0.5
		if sure {
			unlike += 0.5
		}
	}
	// What a provisioner does is no argument, but a moved object would never run the new one.
	if a, b := old.Argument("provisioner").Value, now.Argument("provisioner").Value; !isCall(old) && d.relate(a, b) != provider.Same {
		paths["provisioner"], differing["provisioner"] = true, true
		unlike += 0.5
	}
	setting := d.relateProviders(old, now).relation
	like.equal = len(differing) == 0 && setting == provider.Same && d.keepsProviders(old, now) && (!isCall(old) || sourceOf(old) == sourceOf(now))
	like.score = 1 - unlike/float64(max(len(paths), 1))

	d.weighAgreement(&like, was, is, identity, differing)
	like.conflict = like.conflict || (setting == provider.Different && !like.owned)
	return like
}

// differences is [provider.Type.Diff], but looks into the nested blocks of a type that is not known,
// since one may hold the object's name.
func (d *differ) differences(t *provider.Type, was, is provider.Arguments) []provider.Difference {
	all := t.Diff(was, is, d.relate)
	if t != nil {
		return all
	}
	var detailed []provider.Difference
	paths := slices.Sorted(maps.Keys(writtenPaths(was, is)))
	for _, whole := range all {
		before := len(detailed)
		for _, path := range paths {
			if strings.HasPrefix(path, whole.Path+".") && d.relate(orNull(was[path]), orNull(is[path])) != provider.Same {
				detailed = append(detailed, provider.Difference{Path: path, Effect: whole.Effect})
			}
		}
		if len(detailed) == before {
			detailed = append(detailed, whole)
		}
	}
	return detailed
}

// weighAgreement notes what the arguments that both sides set, and that agree, say of the object.
func (d *differ) weighAgreement(like *likeness, was, is provider.Arguments, identity []string, differing map[string]bool) {
	settled := !slices.ContainsFunc(identity, func(path string) bool { return differing[path] })
	for path := range writtenPaths(was, is) {
		if differing[path] || was[path] == nil || is[path] == nil {
			continue
		}
		text := d.before.holdsText(was[path])
		like.worded = like.worded || text
		if slices.Contains(identity, path) {
			like.named = like.named || (text && settled) || (isName(path) && (text || was[path].Kind() == value.Number))
			like.linked = like.linked || (settled && !was[path].Known())
			owner, _ := d.before.attributeOf(was[path])
			like.owned = like.owned || (owner != nil && !isData(owner))
		}
	}
}

// mostlySpells reports whether a string that may be the same as a known one has most of its text,
// as when a region in a name gives way to a variable.
func (d *differ) mostlySpells(was, is *value.Value) bool {
	if was == nil || is == nil || was.Kind() != value.String {
		return false
	}
	pieces := d.after.piecesOf(is)
	stray := slices.ContainsFunc(pieces, func(p piece) bool { return !strings.Contains(was.Text(), p.text) })
	return !stray && 2*len(textOf(pieces)) > len(was.Text())
}

// isRepeatedCode reports whether two blocks whose instances are not known spell an argument alike,
// and compute it for each. Its values then differ only in what the blocks repeat over.
func isRepeatedCode(old, now *eval.Instance, argument string) bool {
	a, b := old.Expansion.Block.Attr(argument), now.Expansion.Block.Attr(argument)
	return old.Key.IsAny() && now.Key.IsAny() && a != nil && b != nil &&
		codeOf(old.Expansion, a.Expr) == codeOf(now.Expansion, b.Expr) && eval.PerInstance(now.Expansion.Module.Frame.Module, b.Expr)
}

// keepsProviders reports whether two instances have like provider blocks, where it is not known
// which arguments of those say where an object is. A call has each that it is passed.
func (d *differ) keepsProviders(old, now *eval.Instance) bool {
	if !isCall(old) {
		return d.after.typeOf(now) != nil || d.areAlike(providerOf(old), providerOf(now))
	}
	return !slices.ContainsFunc(slices.Concat(passedProviders(old), passedProviders(now)), func(name string) bool {
		return !d.areAlike(providerFor(old, name), providerFor(now, name))
	})
}

// areAlike reports whether two provider blocks have one alias, or differ in nothing else.
func (d *differ) areAlike(was, is providerConfig) bool {
	switch {
	case was.key != nil || is.key != nil:
		return was.alias == is.alias && d.relate(orNull(was.key), orNull(is.key)) == provider.Same
	case was.block == nil || is.block == nil:
		return was.alias == is.alias
	case was.alias == is.alias && was.in.Call == nil && is.in.Call == nil:
		return true
	}
	settings := func(p providerConfig) provider.Arguments {
		args := provider.Arguments{}
		for _, arg := range p.in.Expand(p.block).Any().Arguments() {
			args[arg.Path] = arg.Value
		}
		delete(args, "alias")
		return args
	}
	var untabled *provider.Type
	return len(untabled.Diff(settings(was), settings(is), d.relate)) == 0
}

// writtenPaths returns the arguments that either side sets.
func writtenPaths(was, is provider.Arguments) map[string]bool {
	paths := map[string]bool{}
	for _, args := range []provider.Arguments{was, is} {
		for path, v := range args {
			if v.Kind() != value.Null && !strings.HasSuffix(path, ".#") {
				paths[path] = true
			}
		}
	}
	return paths
}

// holdsText reports whether a value has a string that does not come from another object.
func (s *side) holdsText(v *value.Value) bool {
	switch v.Kind() {
	case value.String:
		return v.Text() != ""
	case value.Unknown:
		return len(v.Parts()) > 1 || !slices.ContainsFunc(s.sourcesOf(v), func(i *eval.Instance) bool { return !isData(i) })
	default:
		return slices.ContainsFunc(v.Elems(), s.holdsText)
	}
}

// identityOf returns the paths of the written arguments that say which object it is.
func (s *side) identityOf(i *eval.Instance) []string {
	t := s.typeOf(i)
	generated := provider.Generated(i.Address.Last().Type)
	var paths []string
	for _, arg := range s.argumentsOf(i) {
		identifies := isName(arg.Path) || (t == nil && isQualifiedName(arg.Path)) || (!generated && slices.Contains(t.Identity(), arg.Path))
		if identifies && arg.Value.Kind() != value.Null {
			paths = append(paths, arg.Path)
		}
	}
	return paths
}

// hasName reports whether an argument gives an object a name of its own.
func (s *side) hasName(i *eval.Instance) bool {
	args := s.argumentMap(i)
	return slices.ContainsFunc(s.identityOf(i), func(path string) bool { return s.holdsText(args[path]) })
}

func isName(path string) bool {
	return slices.Contains([]string{
		"name", "name_prefix", "metadata.0.name", "bucket", "identifier", "cluster_identifier", "keepers", "triggers", "triggers_replace",
	}, path)
}

// isQualifiedName serves the types and modules of which nothing is known.
func isQualifiedName(path string) bool {
	return (!strings.Contains(path, ".") && strings.HasSuffix(path, "_name")) ||
		slices.Contains([]string{"username", "email", "repository", "key", "path", "filename", "metadata.0.namespace"}, path)
}

// kindOf returns what two instances must share for one to be moved to the other: the
// type of a resource, or the source of a call without its version.
func kindOf(i *eval.Instance) string {
	if !isCall(i) {
		return i.Address.Last().Type
	}
	source, _ := scope.String(i.Expansion.Block, "source")
	source, _, _ = strings.Cut(source, "?")
	return source
}

// sourceOf returns a call's source and version.
func sourceOf(call *eval.Instance) string {
	source, _ := scope.String(call.Expansion.Block, "source")
	version, _ := scope.String(call.Expansion.Block, "version")
	return source + " " + version
}
