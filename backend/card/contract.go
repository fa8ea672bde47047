package card

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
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
	// legsFolder is where a program that was written for Leg leaves its marker.
	legsFolder = ".leg"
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
func openContract(dir string, id login.ID) error {
	if err := handoff.WriteUnseen(dir, pipeline.DoneFile, ""); err != nil {
		return err
	} else if id.Client() == nil { // A custom client.
		_ = os.Mkdir(filepath.Join(dir, legsFolder), 0o750) // It may be there.
	}
	return errors.Join(removeInside(dir, pipeline.DoneFile), removeInside(dir, pipeline.BlockedFile))
}

// gatherStrays moves a marker and notes that a leg made in Leg's folder, or one too high, to where they belong.
// Otherwise they would count as work, and land.
func gatherStrays(ctx context.Context, place login.Place, before string) {
	root, err := os.OpenRoot(place.Dir)
	if err != nil {
		return
	}
	defer root.Close()
	for _, folder := range []string{legsFolder, path.Dir(pipeline.Folder)} {
		for _, proper := range []string{pipeline.DoneFile, pipeline.ProgressFile} {
			stray := path.Join(folder, path.Base(proper))
			if _, absent := root.Lstat(stray); absent != nil {
				continue
			} else if old, err := checkout(place).Run(ctx, "ls-tree", before, "--", stray); err == nil && old == "" {
				_ = root.Rename(stray, proper) // The leg is then judged without it.
			}
		}
	}
	if info, err := root.Lstat(legsFolder); err == nil && info.IsDir() {
		_ = root.Remove(legsFolder) // Only if it is empty.
	}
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
