// Package web is the page at /: static files, which call the same routes as any other client.
package web

import (
	"embed"
	"io/fs"
	"net/http"
	"strings"
)

//go:embed index.html static
var files embed.FS

// policy allows the page's own files and calls, and the pictures that it has fetched with a key.
// Trusted types make the browser refuse any text that a script would insert as HTML.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// File returns the handler of a path, if that is the page or one of its files.
func File(path string) (http.Handler, bool) {
	name := strings.TrimPrefix(path, "/")
	if name == "" {
		name = "index.html"
	}
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		return nil, false
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cache-Control", "no-cache")
		http.ServeFileFS(w, r, files, name)
	}), true
}
