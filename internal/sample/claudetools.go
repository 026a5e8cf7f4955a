package sample

import (
	"fmt"
	"strconv"
	"strings"
)

func (l *claudeLog) toolInput(c *call) (name, input string) {
	switch c.kind {
	case readCall:
		if c.firstLine > 0 {
			return "Read", fmt.Sprintf(`{"file_path":"%s/%s","offset":%d,"limit":%d}`, l.root, c.target, c.firstLine, c.lines)
		}
		return "Read", fmt.Sprintf(`{"file_path":"%s/%s"}`, l.root, c.target)
	case editCall:
		return "Edit", fmt.Sprintf(`{"file_path":"%s/%s","old_string":%s,"new_string":%s}`, l.root, c.target, quote(c.before), quote(c.after))
	case searchCall:
		return "Grep", fmt.Sprintf(`{"pattern":%s,"-i":true,"output_mode":"content"}`, quote(c.target))
	case mcpCall:
		return "mcp__tracker__search_issues", fmt.Sprintf(`{"query":%s}`, quote(c.target))
	case spawnCall:
		return "Agent", fmt.Sprintf(`{"subagent_type":"Explore","description":%s,"prompt":%[1]s}`, quote(c.target))
	default:
		return "Bash", fmt.Sprintf(`{"command":%s}`, quote(c.target))
	}
}

func (l *claudeLog) result(c *call) {
	text := c.output
	switch {
	case c.exitCode != 0:
		text = fmt.Sprintf("Exit code %d\n%s", c.exitCode, text)
	case c.kind == readCall:
		text = numberLines(text, max(1, c.firstLine))
	}
	var details string
	if c.exitCode != 0 {
		details = `,"toolUseResult":` + quote("Error: "+text)
	} else if l.agentID == "" { // subagents log no details of a success
		details = `,"toolUseResult":` + l.toolDetails(c)
	}
	l.record("user", `"message":{"role":"user","content":[{"tool_use_id":"toolu_%s","type":"tool_result","content":%s,"is_error":%t}]}%s`, c.id, quote(text), c.exitCode != 0, details)
}

func (l *claudeLog) toolDetails(c *call) string {
	output := quote(c.output)
	switch c.kind {
	case readCall:
		return fmt.Sprintf(`{"type":"text","file":{"filePath":"%s/%s","content":%s,"numLines":%d,"startLine":%d,"totalLines":%d}}`, l.root, c.target, output, c.lines, max(1, c.firstLine), c.totalLines)
	case editCall:
		lines := strings.ReplaceAll(quote(strings.TrimSuffix(c.diff(), "\n")), `\n`, `","`)
		return fmt.Sprintf(`{"filePath":"%s/%s","oldString":%s,"newString":%s,"originalFile":%s,"structuredPatch":[{"lines":[%s]}],"userModified":false}`, l.root, c.target, quote(c.before), quote(c.after), quote(c.original), lines)
	case searchCall:
		return fmt.Sprintf(`{"mode":"content","content":%s}`, output)
	case mcpCall:
		return fmt.Sprintf(`[{"type":"text","text":%s}]`, output)
	case spawnCall:
		return fmt.Sprintf(`{"status":"completed","agentId":"%s","agentType":"Explore","content":[{"type":"text","text":%s}]}`, c.agentID, output)
	default:
		return fmt.Sprintf(`{"stdout":%s,"stderr":"","interrupted":false}`, output)
	}
}

func numberLines(text string, number int) string {
	numbered := make([]byte, 0, len(text)*5/4)
	for line := range strings.Lines(text) {
		numbered = append(strconv.AppendInt(numbered, int64(number), 10), '\t')
		numbered = append(numbered, line...)
		number++
	}
	return string(numbered)
}
