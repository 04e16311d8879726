package cli

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const completionUsage = `Usage: tfsteady completion bash|zsh|fish

Print the script that completes commands, flags and rule names in a shell. To load it:
  bash   add to ~/.bashrc:   source <(tfsteady completion bash)
  zsh    add to ~/.zshrc:    source <(tfsteady completion zsh)
  fish   run once:           tfsteady completion fish > ~/.config/fish/completions/tfsteady.fish
`

// completionScripts ask the program for the candidates, so that they know the rules of a
// team's own build and outlast an upgrade. Where there are none, they complete file names.
var completionScripts = map[string]string{
	"bash": `_tfsteady() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    printf -v word %q "$word"
    COMPREPLY+=("${word//\\,/,}")
  done < <("$1" completion --words -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _tfsteady tfsteady
`,
	"zsh": `#compdef tfsteady
_tfsteady() {
  local -a found
  found=(${(f)"$(${words[1]} completion --words -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found || { compset -P '--*='; _files }
}
if [[ $funcstack[1] == _tfsteady ]]; then _tfsteady; else compdef _tfsteady tfsteady; fi
`,
	"fish": `function __tfsteady_words
    set -l typed (commandline -opc)
    set -l last (commandline -ct)
    $typed[1] completion --words -- $typed[2..] "$last" 2>/dev/null
end
complete -c tfsteady -n '__tfsteady_words | string length -q' -f -a '(__tfsteady_words)'
`,
}

func (a *app) completion(ctx context.Context, args []string) int {
	flags := pflag.NewFlagSet("tfsteady completion", pflag.ContinueOnError)
	words := flags.Bool("words", false, "print the candidates for the last of the words after --; the scripts use this")
	if code, done := a.parse(flags, completionUsage, args); done {
		return code
	}
	if *words && flags.NArg() > 0 {
		var out strings.Builder
		for _, word := range a.complete(ctx, flags.Args()) {
			out.WriteString(report.Line(word) + "\n")
		}
		return a.print(out.String(), exitClean)
	}
	script, ok := completionScripts[flags.Arg(0)]
	if !ok || flags.NArg() > 1 {
		return a.fail(errors.New("completion takes the name of a shell: bash, zsh or fish"))
	}
	return a.print(script, exitClean)
}

// complete returns what the last of the typed words may become.
func (a *app) complete(ctx context.Context, words []string) []string {
	// Bash passes the = of --flag=value as a word of its own.
	last := words[len(words)-1]
	before := slices.DeleteFunc(slices.Clone(words[:len(words)-1]), func(word string) bool { return word == "=" })
	if last == "=" {
		last = ""
	}
	name, previous := "", ""
	if len(before) > 0 {
		previous = before[len(before)-1]
		if commands()[before[0]] != nil {
			name = before[0]
		}
	}
	flags := a.flagsOf(ctx, name)
	takesValue := func(word string) *pflag.Flag {
		if long, ok := strings.CutPrefix(word, "--"); ok && flags.Lookup(long) != nil && flags.Lookup(long).NoOptDefVal == "" {
			return flags.Lookup(long)
		}
		return nil
	}

	var kept string // the start of the word, which the candidates leave as it is
	var candidates []string
	option, _, joined := strings.Cut(last, "=")
	switch {
	case joined && takesValue(option) != nil:
		kept, candidates = option+"=", a.values(ctx, name, takesValue(option))
	case takesValue(previous) != nil:
		candidates = a.values(ctx, name, takesValue(previous))
	case strings.HasPrefix(last, "-"):
		flags.VisitAll(func(f *pflag.Flag) { candidates = append(candidates, "--"+f.Name) })
	case name == "explain":
		candidates = a.ruleNames()
	case name == "completion":
		candidates = slices.Sorted(maps.Keys(completionScripts))
	case len(before) == 0 && !a.startsFileName(last):
		candidates = slices.Sorted(maps.Keys(commands()))
	}
	kept = last[:max(len(kept), strings.LastIndexByte(last, ',')+1)]
	var matches []string
	for _, candidate := range candidates {
		if strings.HasPrefix(kept+candidate, last) {
			matches = append(matches, kept+candidate)
		}
	}
	return matches
}

// startsFileName reports whether a word that is not empty may be a path's first letters.
func (a *app) startsFileName(word string) bool {
	entries, _ := vfs.Disk{}.ReadDir(a.workDir)
	return word != "" && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), word) })
}

// flagsOf returns the flags of a command, or for "" those of a check.
func (a *app) flagsOf(ctx context.Context, name string) (flags *pflag.FlagSet) {
	run, ok := commands()[name]
	if !ok {
		run = (*app).check
	}
	dry := *a
	dry.describe = func(defined *pflag.FlagSet) { flags = defined }
	run(&dry, ctx, nil)
	return flags
}

// values returns the values of a flag, by the word that stands for them in its help.
func (a *app) values(ctx context.Context, command string, flag *pflag.Flag) []string {
	switch placeholder, _ := pflag.UnquoteUsage(flag); {
	case placeholder == "FORMAT" && command == "":
		return formatNames()
	case placeholder == "FORMAT":
		return []string{"text", "json"}
	case placeholder == "SEVERITY":
		return []string{"error", "warning", "note", "never"}
	case placeholder == "WHEN":
		return []string{"auto", "always", "never"}
	case placeholder == "RULES":
		return a.ruleNames()
	case placeholder == "REF":
		if repo, err := git.Find(a.workDir); err == nil {
			return append(repo.Branches(ctx), "HEAD")
		}
	}
	return nil
}

func (a *app) ruleNames() []string {
	names := make([]string, len(a.rules))
	for i, rule := range a.rules {
		names[i] = rule.Name
	}
	return names
}
