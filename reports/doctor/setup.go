package doctor

import (
	"context"
	"fmt"

	"observer/internal/number"
	"observer/internal/setup"
)

// SetupCheck looks at the settings that observer is registered in. Reports need
// none of them, so no finding is an error.
func SetupCheck(inspect func() []setup.State) Check {
	return Check{"setup", func(context.Context) ([]Finding, error) {
		states := inspect()
		if len(states) == 0 {
			return nil, nil
		}
		var findings []Finding
		for _, s := range states {
			finding := Finding{Severity: Warning, Tool: s.Tool,
				Fix: fmt.Sprintf("Run `observer init %s`, or `observer uninstall %[1]s`.", s.Tool)}
			switch {
			case s.Err != nil:
				finding.Message, finding.Fix = fmt.Sprintf("%s: %v.", s.Path, s.Err), "Correct the file."
			case s.Gone != "":
				finding.Message = fmt.Sprintf("%s runs %s, which is gone.", s.Path, s.Gone)
			case s.HasDrifted:
				finding.Message = s.Path + " has drifted: observer's entries were changed or removed since init."
			case s.IsEdited:
				finding.Severity, finding.Fix = Notice, "None is needed; uninstall will keep the changes."
				finding.Message = s.Path + " has changed since init, and observer's entries are intact."
			default:
				continue
			}
			findings = append(findings, finding)
		}
		findings = orHealthy(findings, "entries intact in "+number.Counted(len(states), "file"))
		for _, s := range states {
			if s.Filters {
				findings = append(findings, Finding{Severity: Healthy, Tool: s.Tool, Message: "the output filter is registered"})
			}
		}
		return findings, nil
	}}
}
