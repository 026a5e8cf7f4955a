package main

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// This file has the kinds of flag that check their own values, on a command line and in the API alike.

// A choice is one of some words, in any case. One with no default may be set to "".
type choice struct {
	value      *string
	allowed    []string
	isOptional bool
}

func choiceFlag(cmd *cobra.Command, p *string, name, value string, allowed []string, usage string) {
	*p = value
	addChoices(cmd, &choice{p, allowed, value == ""}, name, allowed, usage)
}

func (c *choice) String() string { return *c.value }
func (c *choice) Type() string   { return "NAME" }

func (c *choice) Set(word string) error {
	word = strings.ToLower(strings.TrimSpace(word))
	if !slices.Contains(c.allowed, word) && (word != "" || !c.isOptional) {
		return usageErrorf("choose from %s", strings.Join(c.allowed, ", "))
	}
	*c.value = word
	return nil
}

// A choiceList is choices with commas between them. The flag may be repeated.
type choiceList struct {
	values            *[]string
	allowed           []string
	isOptional, isSet bool
}

func choiceListFlag(cmd *cobra.Command, p *[]string, name string, values, allowed []string, usage string) {
	*p = values
	addChoices(cmd, &choiceList{values: p, allowed: allowed, isOptional: values == nil}, name, allowed, usage)
}

func (l *choiceList) String() string { return strings.Join(*l.values, ",") }
func (l *choiceList) Type() string   { return "LIST" }

func (l *choiceList) Set(list string) error {
	if !l.isSet {
		*l.values, l.isSet = nil, true
	}
	for word := range strings.SplitSeq(list, ",") {
		if err := (&choice{&word, l.allowed, l.isOptional}).Set(word); err != nil {
			return err
		}
		if word != "" && !slices.Contains(*l.values, word) {
			*l.values = append(*l.values, word)
		}
	}
	return nil
}

const (
	choicesAnnotation = "choices"
	maxChoicesInHelp  = 10
)

// addChoices only notes the values for [registerCompletions]: cobra keeps what is
// registered for good, and the API makes a command for each request.
func addChoices(cmd *cobra.Command, value pflag.Value, name string, allowed []string, usage string) {
	if len(allowed) <= maxChoicesInHelp {
		usage += ": " + strings.Join(allowed, ", ")
	}
	cmd.Flags().VarPF(value, name, "", usage).Annotations = map[string][]string{choicesAnnotation: allowed}
}

func registerCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if values, ok := flag.Annotations[choicesAnnotation]; ok {
			// This fails only for a flag that is registered already.
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
		}
	})
	for _, sub := range cmd.Commands() {
		registerCompletions(sub)
	}
}

// A boundedInt is a whole number in a range. Its default need not be.
type boundedInt struct {
	value       *int
	least, most int
}

// unbounded is more than there is of anything, and leaves room to add two such numbers.
// A larger number means the same.
const unbounded = math.MaxInt32

func intFlag(cmd *cobra.Command, p *int, name string, value, least, most int, usage string) {
	*p = value
	cmd.Flags().Var(&boundedInt{p, least, most}, name, usage)
}

func (b *boundedInt) String() string { return strconv.Itoa(*b.value) }
func (b *boundedInt) Type() string   { return "int" }

func (b *boundedInt) Set(text string) error {
	n, err := strconv.Atoi(text)
	if b.most == unbounded {
		n = min(n, unbounded)
	}
	switch {
	case err == nil && b.least <= n && n <= b.most:
		*b.value = n
		return nil
	case b.most == unbounded && n < b.most:
		return usageErrorf("want a whole number of at least %d", b.least)
	default:
		return usageErrorf("want a whole number from %d to %d", b.least, b.most)
	}
}

func limitFlag(cmd *cobra.Command, p *int, limit int) {
	intFlag(cmd, p, "limit", limit, 0, unbounded, "list the first `N`, or with 0 all")
}

func offsetFlag(cmd *cobra.Command, p *int) {
	intFlag(cmd, p, "offset", 0, 0, unbounded, "skip the first `N`")
}

var reportFormats = []string{"table", "json", "csv", "markdown"}

// formatFlag adds --format and --json. The first format is the default.
func formatFlag(cmd *cobra.Command, p *string, allowed ...string) {
	choiceFlag(cmd, p, "format", allowed[0], allowed, "the output's `FORMAT`")
	cmd.Flags().BoolFunc("json", "short for --format json", func(value string) error {
		isOn, err := strconv.ParseBool(value)
		if isOn {
			*p = "json"
		}
		return err
	})
}
