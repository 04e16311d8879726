package ignore

import (
	"path"
	"sort"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A Place is where a comment starts.
type Place struct {
	File   string
	Offset int
}

// Place returns where the comment starts.
func (c *Comment) Place() Place { return Place{c.Range.Filename, c.Range.Start.Byte} }

// Added returns the comments that a change adds, given the files that it touches as
// they were and as they are.
//
// A comment is an old one if its block had one of the same words, or if a block that is
// gone had: then it was moved or renamed along. So new words renew a comment.
func Added(before, after []*syntax.File) map[Place]bool {
	type key struct {
		holder holder
		words  string
	}
	old, stays := map[key]int{}, map[holder]bool{}
	for _, f := range before {
		for _, c := range comments(f) {
			old[key{holderOf(f, c), c.words(f)}]++
		}
	}
	unmatched := map[*Comment]string{}
	var order []*Comment
	for _, f := range after {
		stays[holder{in: f.Name}] = true
		for _, b := range f.Blocks {
			stays[holder{path.Dir(f.Name), b.Address()}] = true
		}
		for _, c := range comments(f) {
			if k := (key{holderOf(f, c), c.words(f)}); old[k] > 0 {
				old[k]--
			} else {
				order, unmatched[c] = append(order, c), k.words
			}
		}
	}
	moved := map[string]int{}
	for k, n := range old {
		if !stays[k.holder] {
			moved[k.words] += n
		}
	}
	added := map[Place]bool{}
	for _, c := range order {
		if moved[unmatched[c]] > 0 {
			moved[unmatched[c]]--
		} else {
			added[c.Place()] = true
		}
	}
	return added
}

// A holder is a block in a module, or else a file.
type holder struct{ in, address string }

func holderOf(f *syntax.File, c *Comment) holder {
	if address := c.Address(f); address != "" {
		return holder{path.Dir(f.Name), address}
	}
	return holder{in: f.Name}
}

// Address returns the address of the block of f that holds or follows the comment, or "".
func (c *Comment) Address(f *syntax.File) string {
	i := sort.Search(len(f.Blocks), func(i int) bool { return f.Blocks[i].Range.End.Byte > c.covered.start })
	if i == len(f.Blocks) || c.WholeFile {
		return ""
	}
	return f.Blocks[i].Address()
}

// words returns the comment without its markers and spacing, which a formatter may change.
func (c *Comment) words(f *syntax.File) string {
	return strings.Join(strings.Fields(strings.Trim(string(c.Range.SliceBytes(f.Src)), "#/*")), " ")
}
