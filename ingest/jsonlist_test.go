package ingest

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/valyala/fastjson"
)

// FuzzJSONList checks that a valid document gives the items that it has when parsed whole.
func FuzzJSONList(f *testing.F) {
	for _, text := range []string{`{"v":{"a":"]","list":[ 1,"\\", {"b":[[]]} ,null],"z":0}}`, `{"v":{"list":[{"a":[1]`, `{"v":{"list":7}}`, `[]`} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var got, want []string
		err := JSONList("v.list", func(_ string, _ *fastjson.Value, items [][]byte, _ *Recorder) error {
			for _, text := range items {
				if item, err := fastjson.ParseBytes(text); err == nil {
					got = append(got, item.String())
				}
			}
			return nil
		})("", data, nil)
		whole, _ := fastjson.ParseBytes(data)
		if whole == nil || !json.Valid(data) {
			return
		}
		for _, item := range whole.GetArray("v", "list") {
			want = append(want, item.String())
		}
		if err != nil || want != nil && !slices.Equal(got, want) {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	})
}
