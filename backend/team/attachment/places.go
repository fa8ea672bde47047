package attachment

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Places says where on an agent's machine files may be read and saved.
type Places struct {
	Home string
	Temp []string
	// Private are files and folders that hold settings or credentials, whatever they are called.
	Private []string
	// Work is the agent's folder. If it is in a worktree of Belay's, that worktree does not count as hidden for reading.
	Work string
	// Token is the agent's own, which no file may carry.
	Token string
}

// Read takes a file that is to be sent.
func (p Places) Read(path string) (File, error) {
	path, err := p.admit(path, p.Work)
	if err != nil {
		return File{}, err
	}
	file := File{Name: filepath.Base(path)}
	most, err := limit(file.Name)
	if err != nil {
		return File{}, err
	}
	judged, err := os.Lstat(path)
	if err != nil {
		return File{}, refuse("%v", err)
	} else if !judged.Mode().IsRegular() { // Opening a pipe would wait for ever.
		return File{}, refuse("%q is not a regular file", path)
	}
	source, err := os.Open(path)
	if err != nil {
		return File{}, refuse("%v", err)
	}
	defer source.Close()
	if opened, err := source.Stat(); err != nil || !os.SameFile(judged, opened) {
		return File{}, refuse("%q was replaced while it was read; send it again", path)
	}
	if file.Data, err = io.ReadAll(io.LimitReader(source, int64(most)+1)); err != nil {
		return File{}, refuse("%v", err)
	} else if p.Token != "" && bytes.Contains(file.Data, []byte(p.Token)) {
		return File{}, refuse("%q holds your Belay credential", path)
	}
	_, err = file.Check()
	return file, err
}

// admit resolves a path's links, and judges where it really is. It need not exist yet.
func (p Places) admit(given, work string) (string, error) {
	if !filepath.IsAbs(given) {
		return "", refuse("%.300q is not an absolute path", given)
	}
	path, err := resolve(filepath.Clean(given))
	if err != nil {
		return "", refuse("%v", err)
	}
	// The nearest root decides: Windows keeps its temporary folder in AppData, and a home may be in /tmp.
	var root string
	var below, spelled []string
	home, _ := resolve(p.Home)
	for _, each := range append([]string{p.Home}, p.Temp...) {
		resolved, _ := resolve(each)
		if names, inside := within(resolved, path); inside && len(resolved) > len(root) && resolved != filepath.Dir(resolved) {
			root, below = resolved, names
			spelled, _ = within(each, given)
		}
	}
	if worktree := worktreeOf(work); worktree != "" {
		if _, inside := within(worktree, path); inside {
			below, spelled = withoutBelay(below), withoutBelay(spelled)
		}
	}
	switch {
	case root == "":
		return "", refuse("%q is outside your home and the temporary folder", path)
	case slices.ContainsFunc(slices.Concat(below, spelled), hidden):
		return "", refuse("%q is hidden, or in a hidden folder; use another folder, such as the temporary one", given)
	case root == home && applicationData(below), p.private(root, path):
		return "", refuse("%q is among a program's settings; use another folder, such as the temporary one", path)
	}
	return path, nil
}

// worktreeOf is the folder .belay/worktrees/NAME that holds a folder, or "".
func worktreeOf(folder string) string {
	for folder, _ = resolve(folder); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if strings.HasSuffix(filepath.ToSlash(filepath.Dir(folder)), "/.belay/worktrees") {
			return folder
		}
	}
	return ""
}

func withoutBelay(names []string) []string {
	if at := slices.Index(names, ".belay"); at >= 0 {
		return slices.Delete(names, at, at+1)
	}
	return names
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") }

func applicationData(names []string) bool {
	if len(names) > 1 && strings.EqualFold(names[0], "Library") {
		return !strings.EqualFold(names[1], "CloudStorage") && !strings.EqualFold(names[1], "Mobile Documents")
	}
	return len(names) > 0 && among("Library AppData", names[0])
}

// private also knows what the home's hidden links lead to, as when ~/.claude is kept in ~/dotfiles.
func (p Places) private(root, path string) bool {
	places := slices.Clone(p.Private)
	entries, _ := os.ReadDir(p.Home)
	for _, each := range entries {
		if hidden(each.Name()) && !each.IsDir() && !each.Type().IsRegular() {
			places = append(places, filepath.Join(p.Home, each.Name()))
		}
	}
	return slices.ContainsFunc(places, func(place string) bool {
		place, _ = resolve(place)
		_, holdsRoot := within(place, root)
		_, inside := within(strings.ToLower(place), strings.ToLower(path))
		return inside && !holdsRoot
	})
}

// within gives the names that lead from a folder down to path.
func within(folder, path string) (names []string, inside bool) {
	relative, err := filepath.Rel(folder, path)
	if err != nil || relative == ".." || strings.HasPrefix(relative, ".."+string(filepath.Separator)) {
		return nil, false
	} else if relative == "." {
		return nil, true
	}
	return strings.Split(relative, string(filepath.Separator)), true
}

// resolve follows the links of as much of a path as exists. A link to nothing is an error.
func resolve(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return filepath.EvalSymlinks(path)
	}
	parent, err := resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}
