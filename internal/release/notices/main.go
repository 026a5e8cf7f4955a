// Notices prints the licences of everything that is built into observer, and
// fails if one is missing. It runs at the top of the repository:
//
//	go list -deps -json ./cmd/observer | go run ./internal/release/notices
package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// bundled lists what DuckDB's library holds. It is kept by hand, from DuckDB's
	// third_party folder, and its first line is the version that it is true of.
	//go:embed bundled.txt
	bundled string
	//go:embed licenses
	standardTexts embed.FS

	noticeName = regexp.MustCompile(`(?i)^(licen[cs]es?|copying|notice|patents)([-_][\w.-]+|\.txt|\.md)?$`)
	licenseID  = regexp.MustCompile(`\[([\w.-]+)\]`)
)

func main() {
	log.SetFlags(0)
	if err := run(os.Stdout, os.Stdin, "."); err != nil {
		log.Fatal("notices: ", err)
	}
}

func run(w io.Writer, packages io.Reader, repository string) error {
	modules, err := goModules(packages)
	if err != nil {
		return fmt.Errorf("read the list of Go packages: %w", err)
	}
	scripts, err := npmPackages(filepath.Join(repository, "reports", "web", "ui"))
	if err != nil {
		return err
	}
	var out bytes.Buffer
	out.WriteString("Observer includes the following software.\n")
	for _, c := range slices.Concat(modules, scripts) {
		err = errors.Join(err, c.write(&out))
		if strings.HasPrefix(c.name, "go.duckdb.org/libduckdb/") {
			err = errors.Join(err, writeBundled(&out, c.root, repository))
		}
	}
	if err != nil {
		return err
	}
	_, err = out.WriteTo(w)
	return err
}

// A component is a module or package from elsewhere.
type component struct {
	name, root string
	folders    []string // the parts in use, which may have licences of their own
}

// goModules reads the output of go list -deps -json.
func goModules(r io.Reader) ([]component, error) {
	byName := map[string]component{}
	for decoder := json.NewDecoder(r); decoder.More(); {
		var p struct {
			Dir, Root string
			Standard  bool
			Module    struct {
				Path, Version, Dir string
				Main               bool
			}
		}
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		name, root := p.Module.Path+" "+p.Module.Version, p.Module.Dir
		if p.Standard {
			name, root = "Go", p.Root
		}
		if !p.Module.Main {
			byName[name] = component{name, root, append(byName[name].folders, p.Dir)}
		}
	}
	if len(byName) == 0 {
		return nil, errors.New("it is empty")
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b component) int { return strings.Compare(a.name, b.name) }), nil
}

// npmPackages returns what the project in dir depends on, other than its tools.
func npmPackages(dir string) ([]component, error) {
	var lock struct {
		Packages map[string]struct {
			Version          string
			Dev, DevOptional bool
		}
	}
	if err := readJSON(filepath.Join(dir, "package-lock.json"), &lock); err != nil {
		return nil, err
	}
	var components []component
	for _, path := range slices.Sorted(maps.Keys(lock.Packages)) {
		p := lock.Packages[path]
		if name, ok := strings.CutPrefix(path, "node_modules/"); ok && !p.Dev && !p.DevOptional {
			components = append(components, component{name: name + " " + p.Version, root: filepath.Join(dir, path)})
		}
	}
	return components, nil
}

func (c component) write(w io.Writer) error {
	paths, err := c.notices()
	if err != nil {
		return fmt.Errorf("%s: %w", c.name, err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		writeSection(w, c.name+": "+filepath.ToSlash(path[len(c.root)+1:]), text)
	}
	return nil
}

// notices returns the licence and notice files in c's folders and above them.
func (c component) notices() (paths []string, err error) {
	inUse := map[string]bool{c.root: true}
	for _, dir := range c.folders {
		for ; len(dir) > len(c.root); dir = filepath.Dir(dir) {
			inUse[dir] = true
		}
	}
	isLicensed := false
	err = filepath.WalkDir(c.root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !inUse[path] && !noticeName.MatchString(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && filepath.Ext(path) != ".go":
			if match := noticeName.FindStringSubmatch(entry.Name()); match != nil {
				paths = append(paths, path)
				isLicense := !strings.EqualFold(match[1], "notice") && !strings.EqualFold(match[1], "patents")
				isLicensed = isLicensed || isLicense && filepath.Dir(path) == c.root
			}
		}
		return nil
	})
	if err == nil && !isLicensed {
		err = fmt.Errorf("no licence in %s", c.root)
	}
	return paths, err
}

// writeBundled writes the notices of what the DuckDB library in dir holds.
func writeBundled(w io.Writer, dir, repository string) error {
	var provenance struct {
		Version string `json:"duckdb_version"`
	}
	if err := readJSON(filepath.Join(dir, "provenance.json"), &provenance); err != nil {
		return err
	}
	title, list, _ := strings.Cut(bundled, "\n")
	if title != "DuckDB "+provenance.Version {
		return fmt.Errorf("bundled.txt is for %s; bring it up to date with the third_party folder of DuckDB %s", title, provenance.Version)
	}
	writeSection(w, title, []byte(list))
	var ids []string
	for _, match := range licenseID.FindAllStringSubmatch(list, -1) {
		ids = append(ids, match[1])
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		text, err := standardTexts.ReadFile("licenses/" + id + ".txt")
		if id == "Apache-2.0" { // which is our own
			text, err = os.ReadFile(filepath.Join(repository, "LICENSE"))
		}
		if err != nil {
			return err
		}
		writeSection(w, title+": "+id, text)
	}
	return nil
}

func writeSection(w io.Writer, title string, text []byte) {
	fmt.Fprintf(w, "\n%[1]s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 80), title, bytes.Trim(text, "\r\n"))
}

func readJSON(path string, v any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, v); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
