package queries

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"text/template"
	"unicode"
)

//go:embed macros/*.sql views/*.sql reports/*.sql
var files embed.FS

// A module is one .sql file, ready to run.
type module struct {
	name  string
	text  string   // without comments
	words []string // in order of appearance, with repeats
}

// A catalog holds the names of the modules that others can refer to.
type catalog struct{ macros, views map[string]bool }

var shared = sync.OnceValue(func() catalog { return catalog{namesIn("macros"), namesIn("views")} })

func namesIn(folder string) map[string]bool {
	names := make(map[string]bool)
	entries, _ := fs.ReadDir(files, folder) // embedded, so it is there
	for _, entry := range entries {
		names[strings.TrimSuffix(entry.Name(), ".sql")] = true
	}
	return names
}

// load reads a module, keeping the {{if}} parts that the request calls for. Every
// clause costs planning time, which is most of what a small report takes.
// Names are constants, and the tests run every module, so a failure is a bug.
func (p *plan) load(folder, name string) module {
	source, err := files.ReadFile(path.Join(folder, name+".sql"))
	if err != nil {
		panic(err)
	}
	var text strings.Builder
	for line := range strings.Lines(string(source)) {
		if !strings.HasPrefix(strings.TrimSpace(line), "--") {
			text.WriteString(line)
		}
	}
	if sql := text.String(); strings.Contains(sql, "{{") {
		text.Reset()
		if err := template.Must(template.New(name).Parse(sql)).Execute(&text, p.args); err != nil {
			panic(err)
		}
	}
	return module{name, text.String(), words(text.String())}
}

func words(sql string) []string {
	return strings.FieldsFunc(sql, func(r rune) bool { return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// A plan is what some SQL needs, each thing after what it needs in turn.
type plan struct {
	args          Args
	macros, views []module
	parameters    []string
}

// include adds the macros and views that m refers to, and everyone's parameters.
func (p *plan) include(m module) {
	for i, word := range m.words {
		isRelation := i > 0 && (m.words[i-1] == "from" || m.words[i-1] == "join")
		switch name, isParameter := strings.CutPrefix(word, "$"); {
		case isParameter && name != "" && !slices.Contains(p.parameters, name):
			p.parameters = append(p.parameters, name)
		case shared().macros[word] && word != m.name:
			p.add(&p.macros, "macros", word)
		case shared().views[word] && isRelation:
			p.add(&p.views, "views", word)
		}
	}
}

func (p *plan) add(list *[]module, folder, name string) {
	if !slices.ContainsFunc(*list, func(m module) bool { return m.name == name }) {
		m := p.load(folder, name)
		p.include(m)
		*list = append(*list, m)
	}
}

// bound returns sql with each $parameter read from the variable that holds the
// request. Views and macros can refer to a variable, but not to a parameter.
func (p *plan) bound(sql string) string {
	longestFirst := slices.SortedFunc(slices.Values(p.parameters), func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, name := range longestFirst {
		pairs = append(pairs, "$"+name, `(getvariable('request')."`+name+`")`)
	}
	return strings.NewReplacer(pairs...).Replace(sql)
}

// withViews returns a query with the views it needs in front of it. As common
// table expressions they are planned once, and not again for each layer.
func (p *plan) withViews(query string) string {
	var steps []string
	for _, view := range p.views {
		steps = append(steps, view.name+" as not materialized (\n"+view.text+")")
	}
	if len(steps) == 0 {
		return query
	}
	if own, ok := strings.CutPrefix(query, "with "); ok {
		return "with " + strings.Join(append(steps, own), ",\n")
	}
	return "with " + strings.Join(steps, ",\n") + "\n" + query
}
