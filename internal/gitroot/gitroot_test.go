package gitroot

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// sandbox runs script in a new folder, with real git and a scratch home, and
// returns the folder. In the script, `repo DIR` makes a repository with a commit.
func sandbox(t *testing.T, script string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	const prelude = `
		mkdir home
		git config --global user.name Test
		git config --global user.email test@example.com
		git config --global protocol.file.allow always
		repo() { git init -q "$1"; git -C "$1" commit -q --allow-empty -m first; }
	`
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", prelude+script)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(dir, "home"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return dir
}

func TestFind(t *testing.T) {
	const worktree = "repo app; git -C app worktree add ../wt; "
	withWorktree := Repo{Root: "app", Worktrees: []string{"wt"}}
	tests := []struct {
		name, script, folder string
		want                 Repo // relative to the sandbox; zero if none
	}{
		{"no repository", "mkdir app", "app", Repo{}},
		{"subfolder", "repo app; mkdir app/src", "app/src", Repo{Root: "app"}},
		{"deleted subfolder", "repo app", "app/gone/deep", Repo{Root: "app"}},
		{"nested repository", "repo app; repo app/lib", "app/lib/src", Repo{Root: "app/lib"}},
		{
			"origin", "repo app; cd app; git remote add a x:y; git remote add origin 'https://u:p#1@host/a/b.git'",
			"app", Repo{Root: "app", Remote: "host/a/b"},
		},
		{"worktree", worktree, "wt/src", withWorktree},
		{"deleted worktree", worktree + "rm -r wt", "app", withWorktree},
		{"worktree without its record", worktree + "rm -r app/.git/worktrees", "wt", Repo{Root: "app"}},
		{"relative worktree", worktree + "echo gitdir: ../app/.git/worktrees/wt >wt/.git", "wt", withWorktree},
		{"inside .git", "repo app", "app/.git/hooks", Repo{Root: "app"}},
		{
			"bare", "repo src; git clone --bare src app.git; cd app.git; git remote rm origin; git worktree add ../wt",
			"wt", Repo{Root: "app.git", Worktrees: []string{"wt"}},
		},
		{
			"bare behind a .git file",
			"repo src; git clone --bare src app/.bare; cd app; echo gitdir: .bare >.git; git remote rm origin; git worktree add wt",
			"app/wt", Repo{Root: "app", Worktrees: []string{"app/wt"}},
		},
		{
			"worktree of a submodule",
			"repo lib; repo app; cd app; git submodule add ../lib; cd lib; git remote rm origin; git worktree add ../../wt",
			"wt", Repo{Root: "app/lib", Worktrees: []string{"wt"}},
		},
		{
			"submodule", "repo lib; repo app; cd app; git submodule add ../lib; git -C lib remote rm origin",
			"app/lib/src", Repo{Root: "app/lib"},
		},
		{
			"symlink", "mkdir real; ln -s real link; cd real; " + worktree,
			"link/wt", Repo{Root: "link/app", Worktrees: []string{"link/wt"}},
		},
		{"Claude worktree", "repo app", "app/src/.claude/worktrees/x/y", Repo{Root: "app"}},
		{"invalid .git", "repo app; mkdir -p app/src/.git", "app/src", Repo{Root: "app"}},
		{"home itself", "repo home", "home", Repo{Root: "home"}},
		{"below home", "repo home", "home/app", Repo{}},
		{"unused itself", "git init app", "app", Repo{Root: "app"}},
		{"below unused", "git init app; mkdir app/src", "app/src", Repo{Root: "app"}},
		{"below unused, in a repository", "repo app; git init app/lib", "app/lib/src", Repo{Root: "app/lib"}},
		{"below unused, above home", "git init .", "app", Repo{}},
		{"below unused, beside a repository", "git init work; repo work/lib", "work/app", Repo{}},
		{"added but not committed", "git init app; cd app; touch f; git add f", "app/src", Repo{Root: "app"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			dir := sandbox(t, tt.script)
			want := Repo{Remote: tt.want.Remote}
			if tt.want.Root != "" {
				want.Root = filepath.Join(dir, tt.want.Root)
			}
			for _, folder := range tt.want.Worktrees {
				want.Worktrees = append(want.Worktrees, filepath.Join(dir, folder))
			}
			got, ok := Find(filepath.Join(dir, tt.folder), filepath.Join(dir, "home"))
			if diff := cmp.Diff(want, got); diff != "" || ok != (want.Root != "") {
				t.Errorf("found: %v (-want +got):\n%s", ok, diff)
			}
		})
	}
}

func TestAnUnusedRepositoryDoesNotClaimTemporaryFolders(t *testing.T) {
	temp := filepath.Join(sandbox(t, "git init temp"), "temp")
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	if repo, ok := Find(filepath.Join(temp, "app"), ""); ok {
		t.Errorf("found %+v", repo)
	}
}

func TestFindIgnoresTheWorkingDirectory(t *testing.T) {
	t.Chdir(sandbox(t, "repo ."))
	for folder, want := range map[string]string{
		"":                                 "",
		".":                                "",
		"src":                              "",
		`Q:\app`:                           "",
		`Q:\app\.claude\worktrees\x\src`:   `Q:\app`,
		`Q:\.claude\worktrees\x`:           `Q:\`,
		"app/.claude/worktrees/x":          "app",
		"app/.claude/worktrees/":           "",
		"/no/such/app/.claude/worktrees/x": "/no/such/app",
	} {
		if got, ok := Find(folder, ""); got.Root != want || ok != (want != "") {
			t.Errorf("Find(%q) = %q, %v; want %q", folder, got.Root, ok, want)
		}
	}
}
