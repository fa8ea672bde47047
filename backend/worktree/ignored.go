package worktree

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/git"
)

// rebuildable names the folders that a tool fills. One counts only if git keeps nothing in it.
var rebuildable = []string{
	"node_modules", "bower_components", ".pnpm-store", "vendor", "Pods", ".venv", "venv", ".tox", ".nox", "__pycache__",
	".pytest_cache", ".mypy_cache", ".ruff_cache", "build", "_build", ".build", "dist", "target", ".gradle", ".next", ".nuxt",
	".svelte-kit", ".turbo", ".parcel-cache", ".dart_tool", ".stack-work", "dist-newstyle", ".zig-cache", "zig-out",
}

// keptByGit holds, by paths from the top of the worktree, what a commit or a snapshot has.
type keptByGit struct{ files, folders, submodules map[string]bool }

func (v *survey) addKept(ctx context.Context, kept keptByGit, folder string) error {
	listed, err := v.in(filepath.Join(v.Path, folder)).Run(ctx, "ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard")
	for _, entry := range git.Fields(listed) {
		tag, name := entry[0], entry[2:]
		isSubmodule := tag != '?' && strings.HasPrefix(name, "160000 ")
		if tag != '?' {
			_, name, _ = strings.Cut(name, "\t")
		}
		name = path.Join(folder, name)
		// Git does not see edits to a file marked assume-unchanged or skip-worktree, which have other tags.
		kept.files[name] = tag == 'H' || tag == 'M' || tag == '?'
		if isSubmodule {
			kept.submodules[name] = true
		}
		for ; !kept.folders[name]; name = path.Dir(name) {
			kept.folders[name] = true
		}
	}
	return err
}

// findIgnored walks the folder itself, following no link, for every file that git would not bring back.
func (v *survey) findIgnored(ctx context.Context) error {
	if !v.present {
		return nil
	}
	kept := keptByGit{map[string]bool{}, map[string]bool{".": true}, map[string]bool{}}
	if err := v.addKept(ctx, kept, "."); err != nil {
		return err
	}
	built := "" // The rebuildable folder that the walk is in, or was in last.
	return filepath.WalkDir(v.Path, func(full string, entry fs.DirEntry, err error) error {
		if err != nil || full == v.Path {
			return err
		}
		name := filepath.ToSlash(full[len(v.Path)+1:])
		inBuilt := built != "" && strings.HasPrefix(name, built)
		switch {
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ".git":
		case entry.IsDir():
			if !inBuilt && !kept.folders[name] && isRebuildable(full) {
				built, inBuilt = name+"/", true
			}
			return v.checkNested(ctx, kept, name, inBuilt)
		case inBuilt || kept.files[name] || entry.Type()&^fs.ModeSymlink != 0: // A socket or a pipe holds nothing.
		case !v.sourceHas(name):
			v.ignored = append(v.ignored, name)
		}
		return ctx.Err()
	})
}

// sourceHas is false where the source checkout only reaches the worktree's own file through a link.
func (v *survey) sourceHas(name string) bool {
	own, twin := filepath.Join(v.Path, name), filepath.Join(v.Source, name)
	folder, err := filepath.EvalSymlinks(filepath.Dir(twin))
	return err == nil && !strings.HasPrefix(folder+string(filepath.Separator), v.Path+string(filepath.Separator)) && hasSameContent(own, twin)
}

func isRebuildable(folder string) bool {
	return slices.Contains(rebuildable, filepath.Base(folder)) ||
		!isAbsent(filepath.Join(folder, "CACHEDIR.TAG")) || !isAbsent(filepath.Join(folder, "pyvenv.cfg"))
}

// hasSameContent compares two files, or two links as links.
func hasSameContent(a, b string) bool {
	first, err := os.Lstat(a)
	second, other := os.Lstat(b)
	if err != nil || other != nil || first.Mode().Type() != second.Mode().Type() || first.Size() != second.Size() {
		return false
	} else if os.SameFile(first, second) {
		return true
	}
	read := hashFile
	if !first.Mode().IsRegular() {
		read = os.Readlink
	}
	one, err := read(a)
	two, other := read(b)
	return err == nil && other == nil && one == two
}

func hashFile(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return string(hash.Sum(nil)), err
}

// setAside leaves the originals, so that a removal that stops here leaves a whole worktree.
func (v *survey) setAside(folder string) error {
	for _, name := range v.ignored {
		from, to := filepath.Join(v.Path, name), filepath.Join(folder, name)
		err := os.MkdirAll(filepath.Dir(to), 0o700)
		if target, notLink := os.Readlink(from); err == nil && notLink == nil {
			err = os.Symlink(target, to)
		} else if err == nil && os.Link(from, to) != nil { // A hard link takes no time or room, but only on one disk.
			err = copyToDisk(from, to)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func copyToDisk(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}
