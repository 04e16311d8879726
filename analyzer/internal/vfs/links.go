package vfs

import "path"

// Links holds the names of symbolic links, by the real name of their target.
type Links map[string][]string

// Add takes in some links.
func (l Links) Add(fsys FS, links []string) {
	for _, link := range links {
		target := Resolve(fsys, link)
		l[target] = append(l[target], link)
	}
}

// Aliases returns the other names under which the links show a real file.
func (l Links) Aliases(name string) []string {
	var aliases []string
	for target := name; target != "."; target = path.Dir(target) {
		for _, link := range l[target] {
			aliases = append(aliases, link+name[len(target):])
		}
	}
	return aliases
}
