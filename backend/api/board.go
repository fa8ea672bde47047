package api

import (
	"io/fs"
	"net/http"
	"strings"
)

// serveBoard gives a built file, or the page itself for any other path, which the board then routes.
func (s *Server) serveBoard(w http.ResponseWriter, r *http.Request) {
	if _, err := fs.Stat(s.Board, "index.html"); err != nil {
		http.Error(w, "This Belay was built without its board. Run `npm run build`, and use the programs in build/bin.", http.StatusNotImplemented)
		return
	}
	name := strings.TrimPrefix(r.URL.Path, "/")
	if info, err := fs.Stat(s.Board, name); err != nil || info.IsDir() {
		name = "index.html"
	} else if strings.HasPrefix(name, "assets/") { // Their names change with their content.
		w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, s.Board, name)
}
