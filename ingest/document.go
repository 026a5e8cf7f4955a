package ingest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"github.com/valyala/fastjson"
)

var errNotJSON = errors.New(notJSON)

// A file caught while it is being rewritten is skipped, but its stamp then
// changes again, and the next pass clears the skip.
func (decode Document) read(ctx context.Context, r *reading) error {
	r.restart()
	data, err := readDocument(r.path)
	if err != nil && !errors.Is(err, errTooLarge) && !errors.Is(err, errTooManyValues) {
		return err
	}
	if len(bytes.TrimSpace(data)) > 0 {
		err = decode(r.path, data, r.out)
	}
	if err != nil {
		r.out.skip(0, data, err.Error())
	}
	r.out.recordOpenCalls()
	return r.flush(ctx, r.stamp.Size, true)
}

func readDocument(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > maxRecordBytes {
		return nil, errTooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, maxRecordBytes))
	if err := CheckLimits(data.Bytes()); err != nil {
		return nil, err
	}
	return bytes.TrimPrefix(data.Bytes(), byteOrderMark), err
}

var parsers fastjson.ParserPool

// JSON returns the format of a document that is one JSON value. The value is
// valid only during the call.
func JSON(decode func(path string, doc *fastjson.Value, out *Recorder) error) Document {
	return func(path string, data []byte, out *Recorder) error {
		parser := parsers.Get()
		defer parsers.Put(parser)
		doc, err := parser.ParseBytes(data)
		if err != nil {
			return errNotJSON
		}
		return decode(path, doc, out)
	}
}

// Companion returns the content of one of a log's Companions, or nil if it cannot
// be read: it only adds detail, and the log is read again when it changes.
func Companion(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := readDocument(path)
	return data
}

// CompanionJSON is Companion for a JSON file. The getters of a nil value return zeros.
func CompanionJSON(path string) *fastjson.Value {
	doc, _ := fastjson.ParseBytes(Companion(path))
	return doc
}
