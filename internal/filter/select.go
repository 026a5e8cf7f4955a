package filter

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"observer/internal/cmdline"
)

// Rules say which lines of one command's output can go.
type Rules struct {
	matchers                     []matcher
	alarm, announcement, colours *regexp.Regexp
	mixesPrints                  bool
}

type matcher struct {
	kind kind
	*regexp.Regexp
}

// For returns the rules for the output of commands that run one after another, or
// nil if it is to be left alone: when no one profile fits them all, or one of them
// is excluded. An exclusion is a program's name, or that and its subcommand.
func For(commands []cmdline.Command, excluded []string) *Rules {
	all, chosen := profiles(), -1
	for _, command := range commands {
		job := command.Job()
		i := slices.IndexFunc(all, func(p profile) bool { return p.fits(job) })
		if i < 0 || chosen >= 0 && i != chosen || isExcluded(job, excluded) {
			return nil
		}
		chosen = i
	}
	if chosen < 0 {
		return nil
	}
	return all[chosen].compile()
}

func (p profile) fits(job cmdline.Job) bool {
	if !slices.Contains(strings.Fields(p.tools), job.Tool) && (p.purpose == "" || p.purpose != job.Purpose()) {
		return false
	}
	args := strings.TrimLeft(strings.Join(slices.Concat([]string{job.Task}, job.Rest, []string{""}), " "), " ")
	has := func(flags string) bool { return regexp.MustCompile(` (` + flags + `)[ =]`).MatchString(" " + args) }
	return (p.args == "" || regexp.MustCompile(`^(`+p.args+`)( |$)`).MatchString(args)) &&
		!has(dataFlags) && (p.except == "" || !has(p.except))
}

// isExcluded looks at every program that leads to the job's tool, so that
// "playwright" also excludes "npx playwright test".
func isExcluded(job cmdline.Job, excluded []string) bool {
	words := slices.Concat(job.Head, job.Rest)
	for i := range job.Head {
		from := strings.TrimSuffix(path.Base(words[i]), ".exe") + " " + strings.Join(words[i+1:], " ") + " "
		if slices.ContainsFunc(excluded, func(name string) bool { return strings.HasPrefix(from, name+" ") }) {
			return true
		}
	}
	return false
}

func (p profile) compile() *Rules {
	rules := &Rules{
		alarm:        regexp.MustCompile(alarm),
		announcement: regexp.MustCompile(announcement),
		colours:      regexp.MustCompile(`\x1b\[[\d;]*m`),
		mixesPrints:  p.mixesPrints,
	}
	for _, r := range p.rules {
		rules.matchers = append(rules.matchers, matcher{r.kind, regexp.MustCompile(r.pattern)})
	}
	return rules
}

// plain returns a line as rules see it.
func (r *Rules) plain(line string) string {
	if strings.Contains(line, "\x1b") {
		line = r.colours.ReplaceAllString(line, "")
	}
	return strings.TrimRight(line, "\r\n")
}

// classify returns the kind of a plain line, given that of the line before, and
// the test that it names, if any.
func (r *Rules) classify(text string, previous kind) (_ kind, test string) {
	if previous == prints && text != "" {
		return prints, ""
	}
	for _, m := range r.matchers {
		switch {
		case m.kind == logsMore && previous != logs && previous != logsMore:
		case m.kind == passesMore && previous != passes && previous != passesMore:
		case !m.MatchString(text):
		case m.kind == opens || m.kind == resumes || m.kind == passes || m.kind == stands:
			if groups := m.FindStringSubmatch(text); len(groups) > 1 {
				test = groups[1]
			}
			return m.kind, test
		default:
			return m.kind, ""
		}
	}
	return unknown, ""
}
