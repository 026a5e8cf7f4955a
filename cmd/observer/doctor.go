package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"observer/internal/number"
	"observer/reports/doctor"
)

func newDoctorCommand(a *app) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the config, the store and the logs, and say how to fix them",
		Long: `Doctor checks the config, the store and each tool's logs, says why a total may
differ from a vendor's bill, and gives the fix for each finding. It changes
nothing, and does not scan. It exits with 1 for errors, but not for warnings.`,
		Example: `  observer doctor
  observer doctor --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDoctor(cmd.Context(), a, format) },
	}
	formatFlag(cmd, &format, reportFormats...)
	return cmd
}

func runDoctor(ctx context.Context, a *app, format string) error {
	checkup, err := a.checkup(ctx)
	if err != nil {
		return err
	}
	diagnosis, err := doctor.Diagnose(ctx, append(checkup.Checks(), doctor.SetupCheck(a.installer().Inspect), doctor.ProxyCheck(a.installer().BaseURLs)))
	if err != nil {
		return err
	}
	if err := a.show(format, diagnosis); err != nil || diagnosis.Errors == 0 {
		return err
	}
	return fmt.Errorf("doctor found %s", number.Counted(diagnosis.Errors, "error"))
}

// checkup gathers what the checks look at, making do with a config that has mistakes.
func (a *app) checkup(ctx context.Context) (c *doctor.Checkup, err error) {
	if a.env, err = a.environment(); err != nil {
		return nil, err
	}
	c = new(doctor.Checkup)
	a.config, c.ConfigErr = a.configSource().Salvage()
	c.ConfigPath, c.Followed, c.Skipped = a.config.Path, a.config.Team.Follow, a.config.Observer.SkipTools
	if c.Source, err = a.source(ctx, true); err != nil {
		return nil, err
	}
	var reading sync.WaitGroup
	reading.Go(func() { c.ReadStore(ctx) })
	defer reading.Wait()
	survey := a.scanner().Survey()
	for _, root := range survey.Roots {
		isConfigured := slices.Contains(a.config.Observer.Roots[root.Tool], root.Path)
		c.Folders = append(c.Folders, doctor.LogFolder{Tool: root.Tool, Path: root.Path, Files: int64(root.Files), IsConfigured: isConfigured})
	}
	for _, problem := range survey.Problems {
		c.Unreadable = append(c.Unreadable, doctor.UnreadablePath(problem))
	}
	for _, file := range survey.Files {
		c.Logs = append(c.Logs, doctor.LogFile{Tool: file.Tool, Path: file.Path, Stamp: doctor.LogStamp(file.Stamp)})
		if opened, err := os.Open(file.Path); err == nil {
			opened.Close()
		} else if !errors.Is(err, fs.ErrNotExist) {
			c.Unreadable = append(c.Unreadable, doctor.UnreadablePath{Path: file.Path, Err: errors.Unwrap(err)})
		}
	}
	return c, nil
}
