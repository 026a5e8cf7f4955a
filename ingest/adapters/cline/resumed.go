package cline

import (
	"bytes"
	"cmp"

	"github.com/valyala/fastjson"
)

// copiedFromTask returns how many messages were copied from a task that the session
// resumes. Their last reply has the task's totals, and a warning follows them.
func copiedFromTask(messages [][]byte) (count int) {
	var parser fastjson.Parser
	for i, text := range messages {
		message, _ := parser.ParseBytes(text) // a broken one is skipped in its turn
		if isResumeWarning(message.GetStringBytes("content")) || isResumeWarning(message.GetStringBytes("content", "0", "text")) {
			return i
		}
		if count == 0 && string(message.GetStringBytes("modelInfo", "provider")) == "unknown" {
			count = i + 1
		}
	}
	return count
}

func isResumeWarning(text []byte) bool {
	return bytes.HasPrefix(text, []byte("Warning: this is a legacy conversation"))
}

// decodeCopy records a message copied from a task, whose id the session took, so
// that it counts only until the task's own folder is read.
func (s *session) decodeCopy(i int, message *fastjson.Value) {
	own := s.scope
	s.scope.Session, s.scope.Witness, s.hasXML = cmp.Or(s.parent, own.Session), copiedHistory, true
	id, at := s.place(i, message)
	s.decode(message, id, "", at)
	turn := s.turn(message)
	turn.Witness, turn.IsSum = lifetimeTotal, true
	s.out.Turn(turn)
	s.scope, s.hasXML = own, false
}
