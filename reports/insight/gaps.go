package insight

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// minGap is the least saving that is worth telling of.
const minGap = 5000

// A Gap is sibling agents that ran one after another, though the logs show nothing that
// a later one needed from an earlier one.
type Gap struct {
	Agents       []int
	Delayed      int64 // how many of them did not begin with the first
	Took, Saving int64 // their time, and how much less it would be side by side
}

// Words are what a subagent was asked, and what it answered.
type Words struct{ Task, Result string }

// A wave is some siblings that ran together, with all that they and their subagents did.
type wave struct {
	agents        []int
	start, end    int64
	read, changed set
	asked, found  set  // the names in their tasks, and the further ones in their results
	looksAround   bool // by a search or a command, which may have read any file
	runsJobs      bool // such as a build, which another could disturb
}

type set map[string]bool

func (s set) meets(other set) bool {
	for item := range other {
		if s[item] {
			return true
		}
	}
	return false
}

func (w *wave) join(other *wave) {
	w.agents, w.end = append(w.agents, other.agents...), max(w.end, other.end)
	w.looksAround, w.runsJobs = w.looksAround || other.looksAround, w.runsJobs || other.runsJobs
	maps.Copy(w.read, other.read)
	maps.Copy(w.changed, other.changed)
	maps.Copy(w.asked, other.asked)
	maps.Copy(w.found, other.found)
}

// needs reports whether w may have depended on an earlier wave, or would have disturbed it.
func (w *wave) needs(earlier *wave) bool {
	return earlier.changed.meets(w.read) || earlier.changed.meets(w.changed) || earlier.read.meets(w.changed) ||
		len(earlier.changed) > 0 && w.looksAround || earlier.looksAround && len(w.changed) > 0 ||
		earlier.runsJobs && w.runsJobs || earlier.found.meets(w.asked)
}

// Gaps returns the session's parallelism gaps, the greatest first. Words are by agent.
func (agents Agents) Gaps(words map[int]Words) []Gap {
	var gaps []Gap
	children := agents.children()
	for parent, siblings := range children {
		var chain *wave
		var took, longest, delayed int64
		end := func() {
			if took-longest >= minGap {
				gaps = append(gaps, Gap{chain.agents, delayed, took, took - longest})
			}
		}
		for _, next := range agents.waves(siblings, children, words) {
			if chain == nil || next.needs(chain) || agents[parent].intervenes(chain.end, next.start) {
				end()
				chain, took, longest, delayed = next, 0, 0, 0
			} else {
				chain.join(next)
				delayed += int64(len(next.agents))
			}
			took, longest = took+next.end-next.start, max(longest, next.end-next.start)
		}
		end()
	}
	slices.SortStableFunc(gaps, func(a, b Gap) int { return cmp.Compare(b.Saving, a.Saving) })
	return gaps
}

func (agents Agents) waves(siblings []int, children [][]int, words map[int]Words) []*wave {
	var each, waves []*wave
	for _, agent := range siblings {
		if steps := agents[agent].Steps; len(steps) > 0 {
			w := &wave{agents: []int{agent}, start: steps[0].At, read: set{}, changed: set{}, asked: names(words[agent].Task), found: names(words[agent].Result)}
			maps.DeleteFunc(w.found, func(name string, _ bool) bool { return w.asked[name] })
			agents.addWork(w, agent, children)
			each = append(each, w)
		}
	}
	slices.SortStableFunc(each, func(a, b *wave) int { return cmp.Compare(a.start, b.start) })
	for _, w := range each {
		if last := len(waves) - 1; last >= 0 && w.start < waves[last].end {
			waves[last].join(w)
		} else {
			waves = append(waves, w)
		}
	}
	return waves
}

func (agents Agents) addWork(w *wave, agent int, children [][]int) {
	for i := range agents[agent].Steps {
		step, files := &agents[agent].Steps[i], w.read
		if step.changesFiles() {
			files = w.changed
		}
		for _, file := range step.Files() {
			files[file] = true
		}
		w.end = max(w.end, step.end())
		w.looksAround = w.looksAround || step.Kind == "command" || step.Kind == "search"
		w.runsJobs = w.runsJobs || step.Kind == "command" && !step.isProbe()
	}
	for _, child := range children[agent] {
		agents.addWork(w, child, children)
	}
}

// intervenes reports whether the agent got a prompt, or did work of its own, between two moments.
func (a *Agent) intervenes(from, to int64) bool {
	first, _ := slices.BinarySearchFunc(a.Steps, from, func(s Step, moment int64) int { return cmp.Compare(s.At, moment) })
	for i := first; i < len(a.Steps) && a.Steps[i].At <= to; i++ {
		if step := &a.Steps[i]; step.Event == Prompt || step.Event == Call && step.Kind != "spawn" && step.Kind != "other" {
			return true
		}
	}
	return false
}

// names returns the words of text that look like files or identifiers.
func names(text string) set {
	found := set{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordPart(r) && r != '_' && r != '.' }) {
		word = strings.Trim(word, "._")
		if len(word) >= 4 && (strings.ContainsAny(word, "._") || strings.ContainsFunc(word[1:], unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)) {
			found[word] = true
		}
	}
	return found
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
