package ingest

import (
	"fmt"
	"testing"

	"observer/ingest/event"
)

func TestShellOperation(t *testing.T) {
	for command, want := range map[string]string{
		`cat a.go`:                       "/w/a.go 0-0",
		`cat -n "my file.go"`:            "/w/my file.go 0-0",
		`sed -n '10,20p' /etc/hosts`:     "/etc/hosts 10-20",
		`sed -n 1,200p ../a.go`:          "/a.go 0-200",
		`sed -n '7,$p' a.go`:             "/w/a.go 7-0",
		`sed -n 7p a.go`:                 "/w/a.go 7-7",
		`head a.go`:                      "/w/a.go 0-10",
		`head -n 5 a.go`:                 "/w/a.go 0-5",
		`head -5 a.go`:                   "/w/a.go 0-5",
		`nl -ba a.go | sed -n '3,4p'`:    "/w/a.go 3-4",
		`cd pkg && cat a.go`:             "/w/pkg/a.go 0-0",
		`cat a.go b.go`:                  "",
		`cat a.go > b.go`:                "",
		`cat a.go | grep x`:              "",
		`cat a.go; rm a.go`:              "",
		`cat *.go`:                       "",
		`cat "$FILE"`:                    "",
		"cat <<EOF\nx\nEOF":              "",
		`cat`:                            "",
		`cat 'unclosed`:                  "",
		`sed -i s/a/b/ a.go`:             "",
		`sed -n '/func/p' a.go`:          "",
		`head -c 9 a.go`:                 "",
		`head -n 9 a.go | sed -n '3,4p'`: "",
		`cd pkg && go test`:              "",
	} {
		op, got := ShellOperation(command, "/w"), ""
		if op.Kind == event.Read {
			got = fmt.Sprintf("%s %d-%d", op.Target, op.FirstLine, op.LastLine)
		} else if op.Kind != event.Command || op.Target != command {
			t.Errorf("%s gives %+v", command, op)
		}
		if got != want {
			t.Errorf("%s reads %q, want %q", command, got, want)
		}
	}
}

func FuzzShellOperation(f *testing.F) {
	f.Add(`cd pkg && nl -ba "a.go" | sed -n '3,$p'`)
	f.Add(`head -n`)
	f.Fuzz(func(t *testing.T, command string) {
		if op := ShellOperation(command, ""); op.Kind == event.Read && (op.Target == "" || op.LastLine != 0 && op.LastLine < op.FirstLine) {
			t.Errorf("%q gives %+v", command, op)
		}
	})
}

func TestJoinPathGoesBySpelling(t *testing.T) {
	for _, tt := range [][3]string{
		{`C:\work\shop`, `src/a.go`, `C:\work\shop\src\a.go`},
		{`C:\work`, `D:\a.go`, `D:\a.go`},
		{`/work`, `./a.go`, `/work/a.go`},
		{`/work`, `~/a.go`, `~/a.go`},
		{``, `a.go`, `a.go`},
	} {
		if got := JoinPath(tt[0], tt[1]); got != tt[2] {
			t.Errorf("JoinPath(%q, %q) = %q, want %q", tt[0], tt[1], got, tt[2])
		}
	}
}
