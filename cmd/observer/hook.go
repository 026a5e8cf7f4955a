package main

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"observer/ingest/hook"
	"observer/ingest/spool"
)

func newHookCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "hook TOOL EVENT",
		Short: "Take in an event from a coding tool",
		Long: `Hook is run by Claude Code, Codex, Gemini CLI and Cursor, once ` + "`observer init`" + ` has
registered it. It keeps what their logs lack of the JSON on stdin, and between
stretches of work has the logs saved in the background. After ` + "`init --filter`" + ` it
also shortens the output of Claude Code's commands, as ` + "`observer run`" + ` does.

It never decides on a permission, and exits with 0 whatever goes wrong. It says
what went wrong only on a terminal.`,
		Example:            `  observer hook cursor stop < payload.json`,
		DisableFlagParsing: true, // cobra would exit with 2, which blocks the tool
		RunE: func(cmd *cobra.Command, args []string) error {
			flags := cmd.Flags()
			flags.ParseErrorsAllowlist.UnknownFlags = true
			err := flags.Parse(args)
			if flags.Changed("help") {
				return cmd.Help()
			}
			signal.Ignore(syscall.SIGPIPE) // the tool may be gone
			tool, event := flags.Arg(0), flags.Arg(1)
			if err == nil {
				_, err = guarded(cmd.Context(), func(ctx context.Context) (any, error) { return nil, runHook(ctx, a, tool, event) })
			}
			fmt.Fprint(a.stdout, hook.Reply(tool, event))
			a.confide(err)
			return nil
		},
	}
}

func runHook(ctx context.Context, a *app, tool, event string) error {
	if hook.Events(tool) == nil || event == "" {
		return errors.New("want a tool that has hooks, and an event; see `observer hook --help`")
	}
	payload, err := hook.ReadPayload(a.stdin)
	if err != nil {
		return err
	}
	if shell := hook.DecodeShellResult(tool, event, payload); shell != nil {
		return a.filterResult(ctx, shell)
	}
	env, err := a.environment()
	if err != nil {
		return err
	}
	call := hook.Decode(tool, event, payload, a.now())
	if !call.Record.IsEmpty() {
		err = spool.In(env.Home).Append(ctx, call.Tool, call.Record)
	}
	if call.AtRest {
		err = errors.Join(err, a.startRefresh(env.Home))
	}
	return err
}
