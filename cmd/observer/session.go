package main

import (
	"context"

	"github.com/spf13/cobra"
)

type sessionOptions struct {
	reportOptions
	format format
	tree   bool
}

func newSessionCommand(a *app) *cobra.Command {
	var opts sessionOptions
	cmd := &cobra.Command{
		Use:   "session ID",
		Short: "Show one session, turn by turn",
		Long: `Session shows a whole session, whatever its age: its subagents with what each
cost, and every API message with its tokens, tool calls and cost. ID is as
"observer sessions" lists it, or any other unique start of the id.`,
		Example: `  observer session 3f9a
  observer session 3f9a --tree
  observer session 3f9a --format csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runSession(cmd.Context(), a, &opts, args[0]) },
	}
	opts.registerBasics(cmd)
	opts.format.register(cmd, reportFormats...)
	cmd.Flags().BoolVar(&opts.tree, "tree", false, "show the agents, and not each message")
	return cmd
}

func runSession(ctx context.Context, a *app, opts *sessionOptions, prefix string) error {
	source, selection, err := a.begin(ctx, &opts.reportOptions)
	if err != nil {
		return err
	}
	id, err := source.ResolveSession(ctx, prefix)
	if err != nil {
		return err
	}
	session, err := source.Session(ctx, selection.Zone, id)
	if err != nil {
		return err
	}
	if opts.tree {
		session.Rows = nil
	}
	return a.show(opts.format, session)
}
