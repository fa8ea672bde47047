// Package version names this build.
package version

// Version is set by `npm run build`, with the linker's -X.
var Version = "dev"
