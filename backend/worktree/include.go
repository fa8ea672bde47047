package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/disk"
	"belay/backend/files"
	"belay/backend/git"
	"belay/backend/plain"
)

const (
	includeFile    = ".worktreeinclude"
	maxIncludeSize = 1 << 20
	localSettings  = ".belay/config.local.toml"
)

// listFiles is `git ls-files` as a set.
func listFiles(ctx context.Context, in git.Folder, args ...string) (map[string]bool, error) {
	text, err := in.Run(ctx, append([]string{"ls-files", "-z"}, args...)...)
	set := map[string]bool{}
	for _, name := range git.Fields(text) {
		if !strings.HasSuffix(name, "/") { // That is a repository of its own.
			set[name] = true
		}
	}
	return set, err
}

// includedFiles are the ignored files that .worktreeinclude names.
func includedFiles(ctx context.Context, from git.Folder) (names []string, err error) {
	path := filepath.Join(from.Dir, includeFile)
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && (info.Size() > maxIncludeSize || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s must be a plain file of at most 1 MiB", path)
	}
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	scratch, err := disk.TempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	patterns := filepath.Join(scratch, "patterns")
	if err := os.WriteFile(patterns, []byte(strings.ReplaceAll(string(text), "\r", "\n")), 0o600); err != nil {
		return nil, err
	}
	named, err := listFiles(ctx, from, "--others", "--ignored", "--exclude-from="+patterns)
	unignored, failure := listFiles(ctx, from, "--others", "--exclude-standard")
	if err := cmp.Or(err, failure); err != nil {
		return nil, err
	}
	for name := range named {
		if !unignored[name] && name != localSettings && !strings.HasPrefix(name, git.WorktreesFolder+"/") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, nil
}

// copyLocalFiles brings the included files and the personal settings. What they replace is kept in the folder aside.
func copyLocalFiles(ctx context.Context, from, to git.Folder, aside string, report *wire.Setup) error {
	names, problem := includedFiles(ctx, from)
	if _, err := os.Stat(filepath.Join(from.Dir, localSettings)); err == nil {
		unlock := Lock(git.MainCheckout(to.Dir))
		names, problem = append(names, localSettings), errors.Join(problem, to.Exclude(ctx, "/"+localSettings))
		unlock()
	}
	if len(names) == 0 {
		return problem
	}
	tracked, err := listFiles(ctx, to)
	if err != nil {
		return errors.Join(problem, err)
	}
	root, err := os.OpenRoot(to.Dir) // No link in the checkout can lead a write out of it.
	if err != nil {
		return errors.Join(problem, err)
	}
	defer root.Close()
	var added []string
	var first error
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return tracked[name] }) {
		_, absent := root.Lstat(name)
		if copied, err := bring(from.Dir, root, name, aside); err != nil {
			first = cmp.Or(first, fmt.Errorf("copy %s: %w", plain.Line(name, 200), err))
		} else if copied {
			if report.Copied++; absent != nil {
				added = append(added, name)
			}
		}
	}
	if _, err := os.Stat(aside); err == nil {
		report.Replaced = &aside
	}
	// The rule that ignores a secret may not be committed yet, and then the next commit here would take the secret.
	unignored, err := listFiles(ctx, to, "--others", "--exclude-standard")
	for _, name := range added {
		if unignored[name] {
			report.Copied--
			first = cmp.Or(root.Remove(name), first,
				fmt.Errorf("%s was not copied, as git would not ignore it here; commit the rule that ignores it", plain.Line(name, 200)))
		}
	}
	return errors.Join(problem, first, err)
}

// bring copies one file, unless it is there already. A link is copied as a link, except for the settings.
func bring(source string, root *os.Root, name, aside string) (copied bool, err error) {
	from, link := filepath.Join(source, name), ""
	if name != localSettings {
		link = linkFor(source, root.Name(), name)
	}
	if old, err := root.Lstat(name); err == nil {
		if now, _ := root.Readlink(name); now == link && (link != "" || sameBytes(from, filepath.Join(root.Name(), name))) {
			return false, nil
		}
		if old.Mode().IsRegular() {
			err = keepAside(root, name, aside)
		}
		if err != nil {
			return false, err
		} else if err := root.Remove(name); err != nil {
			return false, err
		}
	}
	if link == "" {
		return true, copyInto(root, name, from)
	}
	return true, cmp.Or(root.MkdirAll(filepath.Dir(name), 0o750), root.Symlink(link, name))
}

// linkFor is where the copy of a link must lead: to the target's own file if it led to one of the source's, and
// otherwise to the same place as before. It is "" for what is no link.
func linkFor(source, target, name string) string {
	link, err := os.Readlink(filepath.Join(source, name))
	if err != nil {
		return ""
	}
	full := link
	if !filepath.IsAbs(link) {
		full = filepath.Join(source, filepath.Dir(name), link)
	}
	inner, err := filepath.Rel(source, full)
	if err != nil || !filepath.IsLocal(inner) {
		return full
	}
	link, _ = filepath.Rel(filepath.Join(target, filepath.Dir(name)), filepath.Join(target, inner)) // Both are absolute.
	return link
}

func keepAside(root *os.Root, name, aside string) error {
	if err := os.MkdirAll(aside, 0o700); err != nil {
		return err
	}
	kept, err := os.OpenRoot(aside)
	if err != nil {
		return err
	}
	defer kept.Close()
	return copyInto(kept, name, filepath.Join(root.Name(), name))
}

func copyInto(root *os.Root, name, from string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return errors.New("it is not a plain file")
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return err
	}
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), root.Chtimes(name, time.Time{}, info.ModTime()))
}

// sameBytes compares two plain files, following links.
func sameBytes(a, b string) bool {
	a, errA := filepath.EvalSymlinks(a)
	b, errB := filepath.EvalSymlinks(b)
	return errA == nil && errB == nil && hasSameContent(a, b)
}
