package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// maxRecordBytes limits a line, and a document. The longest reported are 15 MB.
const maxRecordBytes = 256 << 20

// A line is one line of a file.
type line struct {
	text    []byte // without its \n; valid until the next line is read
	size    int64  // in the file, with its \n
	ended   bool   // whether it has a \n; only the last line of a file may not
	tooLong bool   // over the limit, in which case text is empty
}

// readLine returns the next line, holding no more than limit bytes of it.
// At the end of the input it returns io.EOF.
func readLine(input *bufio.Reader, limit int64) (line, error) {
	var l line
	var pieces [][]byte // of a line longer than the buffer; growing one slice would take five times its size
	for {
		piece, err := input.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		l.size += int64(len(piece))
		length := l.size
		switch {
		case err == nil:
			l.ended, piece, length = true, piece[:len(piece)-1], length-1
		case !more && (!errors.Is(err, io.EOF) || l.size == 0):
			return line{}, err
		}
		switch {
		case length > limit:
			pieces, l.tooLong = nil, true
		case more:
			pieces = append(pieces, bytes.Clone(piece))
		case pieces == nil:
			l.text = piece // the usual case, with no copy
		default:
			l.text = bytes.Join(append(pieces, piece), nil)
		}
		if !more {
			return l, nil
		}
	}
}
