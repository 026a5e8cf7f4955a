package suggest

import (
	"path"
	"slices"
	"strings"

	"observer/internal/cmdline"
	"observer/reports/habit"
)

// What it takes to be worth a line in every later session.
const (
	candidates   = 200 // of each kind of pattern
	minWeight    = 0.5
	minRuns      = 3 // of a command that only one session ran
	minPassRate  = 1.0 / 3
	minSessions  = 3 // for what is said of files
	minFileShare = 0.25
	minPairShare = 0.7
)

// Omitted counts the well-evidenced findings that a block leaves out.
type Omitted struct {
	Unconfirmed int // not allowed, or no longer true of the working tree
	Known       int // in the file already
}

// An adviser chooses the lines of one file's block.
type adviser struct {
	tree    tree
	known   string   // what the file says outside the block
	said    []string // the commands and paths chosen so far
	omitted Omitted
}

// advise returns the lines between the markers, or none if there is nothing worth saying.
func (a *adviser) advise(patterns habit.Patterns, corrections []habit.Correction) []string {
	var lines []string
	// A section keeps its weightiest items, in an order that does not shift with their weights.
	section := func(title string, limit int, items []string) {
		if len(items) > 0 {
			lines = slices.Concat(lines, []string{"", title}, slices.Sorted(slices.Values(items[:min(limit, len(items))])))
		}
	}
	section("Commands:", 6, a.commands(patterns.Commands, corrections))
	section("Avoid known failures:", 5, a.corrections(corrections))
	section("When changing files:", 5, slices.Concat(a.coChanges(patterns.CoChanges), a.editTests(patterns.EditTests)))
	section("Where work usually starts:", 5, slices.Concat(a.onboarding(patterns.Onboarding), a.hotFiles(patterns.HotFiles)))
	if len(lines) == 0 {
		return nil
	}
	return append([]string{"## From past sessions (kept by `observer suggest`)"}, lines...)
}

// admit reports whether a finding belongs in the block, and counts it if not.
func (a *adviser) admit(isConfirmed, isKnown bool) bool {
	switch {
	case !isConfirmed:
		a.omitted.Unconfirmed++
	case isKnown:
		a.omitted.Known++
	}
	return isConfirmed && !isKnown
}

// commands gives the most used form of each job in each folder.
func (a *adviser) commands(patterns []habit.Pattern, corrections []habit.Correction) (items []string) {
	covered := make(map[[4]string]bool)
	for _, p := range patterns {
		job := p.Parsed().Job()
		key := [4]string{p.Parsed().Dir, job.Tool, job.Task, string(job.Purpose())}
		works := !p.IsBroken() && (p.Share == nil || *p.Share >= minPassRate) &&
			!slices.ContainsFunc(corrections, func(c habit.Correction) bool { return c.Covers(p.Parsed()) })
		if job.Purpose() == "" || covered[key] || !works || p.Count < minRuns && p.Sessions < 2 || p.Weight < minWeight {
			continue
		}
		covered[key] = a.tree.canRun(p.Parsed())
		if a.admit(covered[key], a.knowsCommand(p.Parsed())) {
			items, a.said = append(items, "- "+string(job.Purpose())+": "+code(p.Command)), append(a.said, p.Command)
		}
	}
	return items
}

func (a *adviser) corrections(corrections []habit.Correction) (items []string) {
	covered := make(map[string]bool)
	for _, c := range corrections {
		isProven := c.Count >= 2 || c.NeverStarted && c.Uses > 0
		if !isProven || covered[c.Failed] || c.Weight < minWeight/2 {
			continue
		}
		failed, worked := c.Parsed()
		covered[c.Failed] = a.tree.canRun(worked) && a.tree.mayQuote(failed, worked.Dir)
		isKnown := mentions(a.known, c.Worked) && (len(worked.Words) > 1 || mentions(a.known, c.Failed))
		if a.admit(covered[c.Failed], isKnown) {
			items = append(items, "- Use "+code(c.Worked)+", not "+code(c.Failed)+".")
		}
	}
	return items
}

func isFirm(p habit.Pattern, minShare float64) bool {
	return p.Sessions >= minSessions && *p.Share >= minShare && p.Weight >= minWeight
}

func (a *adviser) coChanges(patterns []habit.Pattern) (items []string) {
	var paired []string // a file gets one line, or a group of five would fill the section
	for _, p := range patterns {
		if !isFirm(p, minPairShare) || slices.Contains(paired, p.Files[0]) && slices.Contains(paired, p.Files[1]) {
			continue
		}
		if a.admit(every(p.Files, a.isSource), a.knowsTogether(p.Files...)) && len(items) < 3 {
			items, paired = append(items, "- "+code(p.Files[0])+" and "+code(p.Files[1])+" usually change together."), append(paired, p.Files...)
		}
	}
	return items
}

// editTests leaves out the tests that follow any edit, which need no line for each file.
func (a *adviser) editTests(patterns []habit.Pattern) (items []string) {
	for _, p := range patterns {
		if !isFirm(p, minPairShare) || slices.Contains(a.said, p.Command) || a.knowsCommand(p.Parsed()) {
			continue
		}
		if a.admit(a.isSource(p.Files[0]) && a.tree.canRun(p.Parsed()), false) {
			items = append(items, "- After editing "+code(p.Files[0])+", run "+code(p.Command)+".")
		}
	}
	return items
}

func (a *adviser) onboarding(patterns []habit.Pattern) []string {
	for _, p := range patterns {
		if isFirm(p, minFileShare) && a.admit(every(p.Files, a.isSource), every(p.Files, a.knowsFile)) {
			a.said = append(a.said, p.Files...)
			return []string{"- First reads: " + code(strings.Join(p.Files, "`, `"))}
		}
	}
	return nil
}

func (a *adviser) hotFiles(patterns []habit.Pattern) (items []string) {
	for _, p := range patterns {
		if name := p.Files[0]; isFirm(p, minFileShare) && !slices.Contains(a.said, name) && a.admit(a.isSource(name), a.knowsFile(name)) {
			items = append(items, "- "+code(name))
		}
	}
	return items
}

// isSource reports whether a file may be named, and is the project's own work.
func (a *adviser) isSource(name string) bool {
	return a.tree.mayName(name) && !isInstructionFile(path.Base(name)) && !slices.Contains(strings.Split(name, "/"), "node_modules")
}

func code(text string) string { return "`" + text + "`" }

func (a *adviser) knowsFile(name string) bool { return mentions(a.known, name) }

// knowsCommand takes "npm test" and "npm run test" as one.
func (a *adviser) knowsCommand(c cmdline.Command) bool {
	known, words := strings.ReplaceAll(a.known, " run ", " "), strings.ReplaceAll(strings.Join(c.Words, " "), " run ", " ")
	return mentions(known, words) && (c.Dir == "." || strings.Contains(known, c.Dir))
}

func (a *adviser) knowsTogether(names ...string) bool {
	for line := range strings.Lines(a.known) {
		if every(names, func(name string) bool { return mentions(line, name) }) {
			return true
		}
	}
	return false
}

// mentions reports whether text has phrase, other than as part of a longer name.
func mentions(text, phrase string) bool {
	continues := func(c string) bool { return c != "" && isNamePart(c[:1]) }
	for {
		before, after, found := strings.Cut(text, phrase)
		if !found {
			return false
		}
		before = strings.TrimSuffix(before, "./")
		if !continues(before[max(0, len(before)-1):]) && !continues(strings.TrimLeft(after, ".:")) {
			return true
		}
		text = after
	}
}

var isNamePart = pattern(`[\w/-]`)
