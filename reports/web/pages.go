package web

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

// dist has the interface in dist/app, if that was built before the binary.
//
//go:embed all:dist
var dist embed.FS

// pages serves the interface in files. It holds no data, and so needs no token.
// Any path without an extension is a view of the one page.
func pages(files fs.FS) http.Handler {
	index := "dist/app/index.html"
	if _, err := fs.Stat(files, index); err != nil {
		index = "dist/unbuilt.html"
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		name := path.Join("dist/app", r.URL.Path)
		if path.Ext(name) == "" {
			name = index
		} else if strings.HasPrefix(r.URL.Path, "/assets/") { // their names have a hash of their content
			w.Header().Set("Cache-Control", "max-age=31536000, immutable")
		}
		http.ServeFileFS(w, r, files, name)
	})
	mountFeedPage(mux, "/feed")
	return mux
}
