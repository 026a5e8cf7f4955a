package ingest

import (
	"iter"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"
)

// JSONList is [JSON] for a document that is nearly all one list, at a path of keys
// joined by dots. Parsed whole, it could take thirty times its size. So doc has that
// list empty, and its items come as text, which may be invalid, to be parsed in turn.
func JSONList(keys string, decode func(path string, doc *fastjson.Value, items [][]byte, out *Recorder) error) Document {
	return func(path string, data []byte, out *Recorder) error {
		var items [][]byte
		if list := gjson.GetBytes(data, keys); list.IsArray() {
			for _, item := range list.ForEach {
				items = append(items, data[item.Index:item.Index+len(item.Raw)])
			}
			data = slices.Concat(data[:list.Index], []byte("[]"), data[list.Index+len(list.Raw):])
		}
		return JSON(func(path string, doc *fastjson.Value, out *Recorder) error {
			return decode(path, doc, items, out)
		})(path, data, out)
	}
}

// Parsed yields the items of a [JSONList], each as the current record, and valid until
// the next. One that is not JSON is counted as skipped.
func (r *Recorder) Parsed(items [][]byte) iter.Seq2[int, *fastjson.Value] {
	return func(yield func(int, *fastjson.Value) bool) {
		var parser fastjson.Parser
		for i, text := range items {
			r.SetPosition(int64(i))
			if item, err := parser.ParseBytes(text); err != nil {
				r.Skip(text, "a message is not valid JSON")
			} else if !yield(i, item) {
				return
			}
		}
	}
}
