package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"observer/reports"
	"observer/reports/render"
	"observer/reports/table"
)

// A format is the value of --format.
type format struct {
	name    string
	allowed []string
}

var reportFormats = []string{"table", "json", "csv", "markdown"}

func (f *format) register(cmd *cobra.Command, allowed ...string) {
	f.name, f.allowed = allowed[0], allowed
	cmd.Flags().Var(f, "format", strings.Join(allowed, ", "))
	cmd.Flags().BoolFunc("json", "short for --format json", func(value string) error {
		if on, err := strconv.ParseBool(value); err != nil || !on {
			return err
		}
		return f.Set("json")
	})
	completeWith(cmd, "format", allowed)
}

func (f *format) String() string { return f.name }

func (f *format) Type() string { return "NAME" }

func (f *format) Set(name string) error {
	if f.name = strings.ToLower(name); !slices.Contains(f.allowed, f.name) {
		return fmt.Errorf("choose from %s", strings.Join(f.allowed, ", "))
	}
	return nil
}

// show writes a report to stdout. Its notes go with the tables that people read;
// the formats for programs have the same facts as fields.
func (a *app) show(f format, report reports.Report) error {
	switch f.name {
	case "json":
		return a.writeJSON(report)
	case "csv":
		return a.writeTable(a.stdout, f.name, report.Records())
	}
	for _, t := range report.Tables() {
		if err := a.writeTable(a.stdout, f.name, t); err != nil {
			return err
		}
		fmt.Fprintln(a.stdout)
	}
	if f.name == "markdown" {
		return render.MarkdownNotes(a.stdout, report.Notes())
	}
	return render.TerminalNotes(a.stdout, report.Notes(), a.style())
}

func (a *app) writeJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func (a *app) writeTable(w io.Writer, format string, t table.Table) error {
	switch format {
	case "json":
		return render.JSON(w, t)
	case "csv":
		return render.CSV(w, t)
	case "markdown":
		return render.Markdown(w, t)
	case "arrow":
		return render.Arrow(w, t)
	default:
		return render.Terminal(w, t, a.style())
	}
}

const defaultWidth = 80

// style fits tables to the terminal, or to 80 columns where there is none.
func (a *app) style() render.Style {
	style := render.Style{Width: defaultWidth}
	if a.homeFlag == "" {
		style.Home = a.env.Home
	}
	if fd, ok := terminal(a.stdout); ok {
		style.Color = a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb"
		if width, _, err := term.GetSize(fd); err == nil && width > 0 {
			style.Width = width
		}
	}
	if width, err := strconv.Atoi(a.getenv("COLUMNS")); err == nil && width > 0 {
		style.Width = width
	}
	return style
}

// terminal returns w's descriptor, and whether it is a terminal.
func terminal(w io.Writer) (fd int, ok bool) {
	if file, isFile := w.(*os.File); isFile {
		return int(file.Fd()), term.IsTerminal(int(file.Fd()))
	}
	return 0, false
}

// refuseBinaryToTerminal keeps a binary format off the screen.
func (a *app) refuseBinaryToTerminal(format, remedy string) error {
	if _, ok := terminal(a.stdout); ok && (format == "arrow" || format == "xlsx") {
		return usageErrorf("%s is a binary format; %s", format, remedy)
	}
	return nil
}

// notef writes a line to stderr. Arguments may hold text from logs.
func (p *process) notef(format string, args ...any) {
	fmt.Fprintln(p.stderr, render.Printable(fmt.Sprintf(format, args...)))
}
