package render

import "testing"

func TestMarkdown(t *testing.T) {
	equal(t, output(t, Markdown, sessions), `## Cost by session

| Session | Project | Turns | Tokens | Cost | Share |
| --- | --- | ---: | ---: | ---: | ---: |
| 0199a213-81c0-7800-8aa1-bbab2a035a53 | /home/dev/src/acme/billing-api | 12,345 | 6,790,000,000 | $1,234.50 | 90.0% |
| 0199a213-9f00-7000-9c2d-0c5e1d7a6b11 | /home/devon/日本語 | 7 | 12,345 | <$0.01 | 0.0% |
| 5b1e | - | 1 | 999 | unpriced | - |
| **Total** | | **12,353** | **6,790,013,344** | **$1,234.50** | **100.0%** |
`)
}

func TestMarkdownText(t *testing.T) {
	for s, want := range map[string]string{
		"gpt-5.2 cost_usd $5":    "gpt-5.2 cost_usd $5",
		`a|b\|c`:                 `a\|b\\\|c`,
		"<img src=x> &lt;":       `\<img src=x\> \&lt;`,
		"![a](https://b) www.c":  `!\[a\](https\://b) www\.c`,
		"`a` *b* _c_ ~d~ $e$ @f": "\\`a\\` \\*b\\* \\_c\\_ \\~d\\~ \\$e$ \\@f",
		"a\n# b\x1b":             `a \# b␛`,
	} {
		equal(t, string(appendMarkdownText(nil, s)), want)
	}
}
