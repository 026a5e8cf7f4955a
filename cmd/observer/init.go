package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"observer/ingest/hook"
	"observer/internal/setup"
	"observer/reports/render"
)

// setupOptions are what init and uninstall share.
type setupOptions struct {
	tools       []string
	all, dryRun bool
}

func (o *setupOptions) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.all, "all", false, "every detected tool, without asking")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "say what would change, and change nothing")
	cmd.ValidArgs = setup.Tools
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if o.tools = args; o.all && len(args) > 0 {
			return errors.New("name tools or use --all, not both")
		}
		for _, tool := range args {
			if !slices.Contains(setup.Tools, tool) {
				return fmt.Errorf("%q is not a tool with hooks or MCP; choose from %s", tool, strings.Join(setup.Tools, ", "))
			}
		}
		return nil
	}
}

func newInitCommand(a *app) *cobra.Command {
	var opts setupOptions
	var filters bool
	cmd := &cobra.Command{
		Use:   "init [TOOL...]",
		Short: "Register hooks, the MCP server and the status line with your tools",
		Long: `Init adds observer's entries to the settings of the tools named, or of every tool
that it detects; on a terminal it then shows the plan and asks first. Reports work
without it.

Everything else in a file stays as it is, and so does a status line of your own.
Each file is backed up, and one that cannot be parsed is left untouched. Run init
again after moving the binary, and uninstall to undo it.

With --filter, the output of Claude Code's commands is shortened as by observer run.
That happens once they have run, so your permission rules apply as before. It stays
on until --filter=false or uninstall. No other tool has a safe way to do this.`,
		Example: `  observer init --dry-run
  observer init --all
  observer init claude-code codex
  observer init claude-code --filter`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("filter") {
				return runInit(cmd.Context(), a, opts, nil)
			}
			if filters && len(opts.tools) > 0 && !slices.Contains(opts.tools, "claude-code") {
				return usageErrorf("--filter is only for claude-code; in other tools it would get around permission rules or hide exit codes")
			}
			return runInit(cmd.Context(), a, opts, &filters)
		},
	}
	opts.register(cmd)
	cmd.Flags().BoolVar(&filters, "filter", false, "also shorten the output of Claude Code's commands")
	return cmd
}

func runInit(ctx context.Context, a *app, opts setupOptions, filters *bool) (err error) {
	if a.env, err = a.environment(); err != nil {
		return err
	}
	installer := a.installer()
	installer.Filters = filters
	if installer.Program, err = setup.Program(); err != nil {
		return err
	}
	changes, err := a.changeSettings(ctx, installer, installer.Install, opts)
	if filters != nil && *filters && err == nil && !slices.ContainsFunc(changes, func(c setup.Change) bool { return c.Tool == "claude-code" }) {
		a.notef("Nothing will be filtered: --filter is only for Claude Code, which was not found.")
	}
	switch {
	case err == nil && len(changes) == 0:
		a.notef("Found no coding tool in %s. To set one up anyway, name it: observer init claude-code", a.env.Home)
	case !opts.dryRun && slices.ContainsFunc(changes, isEdit):
		a.notef("Restart your tools, and they will run %s. To undo: observer uninstall", installer.Program)
		if slices.ContainsFunc(changes, setup.Change.NeedsTrust) {
			a.notef("Codex runs a hook only once you trust it: start codex, and review them with /hooks.")
		}
	}
	return err
}

func (a *app) installer() *setup.Installer {
	program, _ := setup.Program() // only init cannot do without it
	return &setup.Installer{Folders: a.env, Getenv: a.env.Getenv, Dir: a.env.InHome(".observer"), Program: program, Events: hook.Events}
}

// changeSettings runs one of installer's methods and lists the changes. Where the
// user has not said which tools and can be asked, it shows the plan first.
func (a *app) changeSettings(ctx context.Context, installer *setup.Installer, change func(tools []string) []setup.Change, opts setupOptions) ([]setup.Change, error) {
	if !opts.all && !opts.dryRun && len(opts.tools) == 0 && a.canAsk() {
		installer.DryRun = true
		if plan := change(nil); slices.ContainsFunc(plan, isEdit) {
			a.listChanges(a.stderr, plan, true)
			if err := a.confirm(ctx, "Go ahead?"); err != nil {
				return nil, err
			}
		}
	}
	installer.DryRun = opts.dryRun
	changes := change(opts.tools)
	a.listChanges(a.stdout, changes, opts.dryRun)
	var failures []error
	for _, c := range changes {
		for _, kind := range c.Taken {
			a.notef("Kept your own %s in %s, so observer's is not registered there.", kind, a.shortPath(c.Path))
		}
		switch {
		case c.Err == nil:
		case c.Path == "":
			failures = append(failures, c.Err)
		default:
			failures = append(failures, fmt.Errorf("%s: %w", c.Path, c.Err))
		}
	}
	return changes, errors.Join(failures...)
}

func isEdit(c setup.Change) bool { return c.Outcome != setup.Unchanged && c.Outcome != setup.Refused }

// outcomeWords say what was done, and what would be.
var outcomeWords = map[setup.Outcome][2]string{
	setup.Refused:   {"refused", "refused"},
	setup.Unchanged: {"unchanged", "unchanged"},
	setup.Added:     {"added", "would add"},
	setup.Updated:   {"updated", "would update"},
	setup.Restored:  {"restored", "would restore"},
	setup.Removed:   {"removed", "would remove"},
	setup.Deleted:   {"deleted", "would delete"},
}

func (a *app) listChanges(w io.Writer, changes []setup.Change, isPlan bool) {
	for _, c := range changes {
		outcome, what := outcomeWords[c.Outcome][0], a.shortPath(c.Path)
		if isPlan {
			outcome = outcomeWords[c.Outcome][1]
		}
		if len(c.Entries) > 0 && c.Outcome != setup.Restored && c.Outcome != setup.Deleted {
			what = strings.Join(c.Entries, ", ") + ": " + what
		}
		fmt.Fprintln(w, render.Printable(strings.TrimSpace(fmt.Sprintf("%-12s %s %s", c.Tool, outcome, what))))
	}
}

func (a *app) shortPath(path string) string {
	if below, err := filepath.Rel(a.env.Home, path); err == nil && filepath.IsLocal(below) && a.homeFlag == "" {
		return filepath.Join("~", below)
	}
	return path
}

func (p *process) canAsk() bool {
	file, ok := p.stdin.(*os.File)
	if ok {
		_, ok = terminal(file)
	}
	return ok
}

// confirm fails unless the user answers yes.
func (p *process) confirm(ctx context.Context, question string) error {
	fmt.Fprint(p.stderr, question+" [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(p.stdin).ReadString('\n') // the end of input is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return errors.New("cancelled; nothing was changed")
		}
		return nil
	}
}
