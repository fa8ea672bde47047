package card

import (
	"io"
	"os"
	"strings"

	"belay/backend/card/pipeline"
	"belay/backend/files"
	"belay/backend/handoff"
	"belay/backend/login"
	"belay/backend/plain"
	"belay/backend/secret"
)

const (
	bundleFile = pipeline.Folder + "/BUNDLE.md"
	specFile   = pipeline.Folder + "/SPEC.md"
	// maxArtifact is how much of a model's file is read.
	maxArtifact = 256 << 10
)

// artifactFile is the file that a station may write for people, and whether that is its whole work.
func artifactFile(station pipeline.Station) (file string, required bool) {
	if file = pipeline.Artifact(station); file != "" {
		return file, true
	}
	file = pipeline.Folder + "/" + strings.ToUpper(station.Name) + ".md"
	return file, file == specFile
}

// openContract makes the folder, with no marker in it, so that any marker found later is this leg's.
func openContract(dir string) error {
	if err := handoff.WriteUnseen(dir, pipeline.DoneFile, ""); err != nil {
		return err
	}
	return removeInside(dir, pipeline.DoneFile)
}

func removeInside(dir, name string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.RemoveAll(name)
}

// readContract reads what a model wrote, inert and scrubbed. It follows no link, and opens no pipe.
func readContract(place login.Place, name string) (text string, found bool) {
	root, err := os.OpenRoot(place.Dir)
	if err != nil {
		return "", false
	}
	defer root.Close()
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	file, err := root.Open(name)
	if err != nil {
		return "", false
	}
	defer file.Close()
	content, _ := files.Text(io.LimitReader(file, maxArtifact)) // What could be read is better than nothing.
	return strings.TrimSpace(secret.Scrub(plain.Text(string(content)), place.Env)), true
}
