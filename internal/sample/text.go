package sample

import (
	"os"
	"strconv"
	"strings"
)

var (
	nouns  = []string{"invoice", "account", "order", "shipment", "token", "refund", "webhook", "report", "customer", "schedule", "coupon", "ledger", "upload", "tenant", "quota", "receipt"}
	verbs  = []string{"validate", "load", "merge", "render", "sync", "parse", "archive", "retry", "export", "resolve"}
	fields = []string{"status", "amount", "owner", "region", "deadline", "currency", "version", "priority", "label"}

	titles = []string{"Fix $noun $field handling", "Add $field to the $noun export", "Speed up $noun lookups", "Refactor $noun validation", "Track down the flaky $noun test"}

	prompts = []string{
		"We fail to $verb the $noun when its $field is missing. Find out why and fix it.",
		"Add a $field filter to the $noun list, with tests.",
		"It takes $n seconds to $verb one $noun. Can you see what is slow?",
		"Good. Now $verb the $other the same way.",
		"Move the $field checks out of the $noun handler, but keep the behaviour.",
		"CI is red on the $noun tests since the $other change. Take a look.",
	}
	questions = []string{"Where do we $verb the $noun?", "What is the default $field of the $noun?", "Suggest a commit message for the $noun change."}
	remarks   = []string{
		"I'll check how the $noun gets its $field.",
		"The $other path skips the $field check, which would explain it.",
		"We $verb the $noun before its $field is set, so the order matters.",
		"The callers that $verb the $other rely on this, so the signature stays.",
		"An empty $field is now rejected before the $noun is saved.",
	}
	tickets = []string{"ENG-$n [open] Cannot $verb $noun with an empty $field; seen after the $other rollout\n", "ENG-$n [done] Show $field on the $noun page\n"}
	diffs   = []string{"-    $noun.$field = $n\n+    $noun.$field = $other.$field\n", "@@ -$n,6 +$n,7 @@ $verb$Noun\n     check($noun.$field)\n"}
)

// A stack is a language with its tools. Its texts are templates for fill.
type stack struct {
	file      string
	functions []string
	test      string // the command that runs the tests
	badTest   string // what agents try first, if anything, and is not installed
	passed    string // one test's output
	failed    string
	build     string
	built     string // a line of the build's output
}

var (
	goStack = stack{
		file: "internal/$noun/$verb.go",
		functions: []string{
			"// $verb$Noun rejects a $field above the limit.\nfunc $verb$Noun(ctx context.Context, $noun *$Noun) error {\n\tif $noun.$field > $n {\n\t\treturn fmt.Errorf(\"$verb $noun: bad $field %v\", $noun.$field)\n\t}\n\treturn ${other}s.Save(ctx, $noun)\n}\n\n",
			"func (s *Store) $verb${Noun}s($field string) (found []$Noun) {\n\tfor _, $noun := range s.recent($n) {\n\t\tif $noun.$field == $field {\n\t\t\tfound = append(found, $noun)\n\t\t}\n\t}\n\treturn found\n}\n\n",
		},
		test:   "go test -v ./...",
		passed: "=== RUN   Test$Noun/${verb}_$field\n--- PASS: Test$Noun/${verb}_$field (0.${n}s)\n",
		failed: "--- FAIL: Test$Noun/$verb (0.01s)\n    ${verb}_test.go:$n: $field = 0, want $n\nFAIL\n",
		build:  "go build -v ./...",
		built:  "example.com/acme/internal/$noun\n",
	}
	pythonStack = stack{
		file: "pipeline/${verb}_$noun.py",
		functions: []string{
			"def ${verb}_$noun($noun, limit=$n):\n    \"\"\"Return the $noun once its $field is known.\"\"\"\n    if $noun.$field is None:\n        raise ValueError(\"$noun has no $field\")\n    return ${other}s.$verb($noun, limit)\n\n\n",
			"def ${noun}s_by_$field(rows):\n    groups = defaultdict(list)\n    for row in rows[:$n]:\n        groups[row[\"$field\"]].append($Noun(**row))\n    return groups\n\n\n",
		},
		test:    "python3 -m pytest -v",
		badTest: "python -m pytest -v",
		passed:  "tests/test_$noun.py::test_${verb}_$field PASSED\n",
		failed:  "FAILED tests/test_$noun.py::test_$verb - KeyError: '$field'\n1 failed in 1.${n}s\n",
		build:   "mypy pipeline",
		built:   "pipeline/${verb}_$noun.py:$n: note: untyped function is not checked\n",
	}
	webStack = stack{
		file: "src/$noun/$verb.ts",
		functions: []string{
			"export async function $verb$Noun(id: string): Promise<$Noun> {\n  const response = await fetch(\"/api/${noun}s/\" + id, { timeout: $n });\n  if (!response.ok) throw new Error(\"cannot $verb $noun\");\n  return response.json();\n}\n\n",
			"export function use$Noun($field: string) {\n  const [$noun, set$Noun] = useState<$Noun>();\n  useEffect(() => ${other}s.$verb($field, $n).then(set$Noun), [$field]);\n  return $noun;\n}\n\n",
		},
		test:   "npm test",
		passed: " PASS  src/$noun/$verb.test.ts > keeps the $field (${n}ms)\n",
		failed: " FAIL  src/$noun/$verb.test.ts\nAssertionError: expected $field to be $n\n",
		build:  "npm run build",
		built:  "dist/assets/$noun-$verb.js  $n kB\n",
	}
)

// fill expands a template about noun. Its other words are chosen once, so that
// the text agrees with itself; each $n is a new number.
func (d dice) fill(template, noun string) string {
	verb, field, other := pick(d, verbs...), pick(d, fields...), pick(d, nouns...)
	return os.Expand(template, func(name string) string {
		switch name {
		case "noun":
			return noun
		case "Noun":
			return strings.ToUpper(noun[:1]) + noun[1:]
		case "verb":
			return verb
		case "field":
			return field
		case "other":
			return other
		default:
			return strconv.Itoa(d.between(10, 400))
		}
	})
}

// compose joins count filled templates, each about a noun of its own.
func (d dice) compose(count int, separator string, templates ...string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = d.fill(pick(d, templates...), pick(d, nouns...))
	}
	return strings.Join(parts, separator)
}
