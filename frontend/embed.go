// Package frontend holds the board's built files.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var built embed.FS

// Files returns the built board, with index.html at its root. It is empty until `npm run build` has run.
func Files() fs.FS {
	files, _ := fs.Sub(built, "dist") // Sub fails only on a malformed path.
	return files
}
