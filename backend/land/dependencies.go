package land

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/environ"
)

var dependencyFolders = []string{"node_modules", ".venv", "venv", "vendor", ".bundle", "bower_components", "Pods", "deps"}

// copyDependencies gives the scratch checkout those of another's ignored dependency folders that it lacks. Links
// would be quicker, but `npm ci` empties the folder behind a link, and most tools write caches there.
func copyDependencies(ctx context.Context, from checkout, scratch string) error {
	ignored, err := from.paths(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for _, name := range ignored {
		name = strings.TrimSuffix(name, "/")
		if err != nil || !slices.Contains(dependencyFolders, path.Base(name)) || exists(scratch, name) || !exists(scratch, path.Dir(name)) {
			continue
		}
		if folder, dangling := filepath.EvalSymlinks(filepath.Join(from.Dir, name)); dangling == nil {
			err = move{from.Dir, scratch}.folder(ctx, folder, filepath.Join(scratch, name))
		}
	}
	return err
}

// move copies from one checkout to another, so that what pointed into the first points into the second.
type move struct{ from, to string }

func (m move) folder(ctx context.Context, source, target string) error {
	return filepath.WalkDir(source, func(old string, entry fs.DirEntry, err error) error {
		fresh := target + strings.TrimPrefix(old, source)
		switch {
		case err != nil:
		case entry.IsDir():
			err = errors.Join(os.Mkdir(fresh, 0o755), ctx.Err())
		case entry.Type().IsRegular():
			err = m.file(old, fresh)
		case entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // A junction of Windows is irregular.
			err = move{source, target}.link(old, fresh, m)
		}
		if errors.Is(err, fs.ErrNotExist) { // The agent is at work, and caches come and go.
			return nil
		}
		return err
	})
}

func (m move) apply(path string) (string, bool) {
	rest, inside := strings.CutPrefix(path+string(filepath.Separator), m.from+string(filepath.Separator))
	if !inside {
		return path, false
	}
	return filepath.Join(m.to, rest), true
}

func (m move) link(old, fresh string, checkouts move) error {
	target, err := os.Readlink(old)
	if err != nil {
		return err
	} else if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(old), target)
	}
	moved, inside := m.apply(target)
	if !inside {
		moved, _ = checkouts.apply(target)
	}
	return os.Symlink(moved, fresh)
}

func (m move) file(old, fresh string) error {
	source, err := os.Open(old)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	var content io.Reader = source
	// Launchers and Python's editable installs hold absolute paths, which would test the code from before the rebase.
	name, folder := filepath.Base(old), filepath.Base(filepath.Dir(old))
	if info.Size() < 1<<20 && (folder == "bin" || folder == ".bin" || strings.HasSuffix(name, ".pth") || strings.HasPrefix(name, "__editable__")) {
		text, err := io.ReadAll(source)
		if err != nil {
			return err
		} else if bytes.IndexByte(text, 0) < 0 {
			text = []byte(m.rewrite(string(text)))
		}
		content = bytes.NewReader(text)
	}
	target, err := os.OpenFile(fresh, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, content)
	return errors.Join(err, target.Close(), os.Chtimes(fresh, info.ModTime(), info.ModTime()))
}

func (m move) rewrite(text string) string {
	var pairs []string
	for _, end := range []string{string(filepath.Separator), "\n", "'", `"`} {
		pairs = append(pairs, m.from+end, m.to+end)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// activate puts a checkout's Python environment first, as its activate script would.
func activate(dir string, env environ.Env) environ.Env {
	for _, name := range []string{".venv", "venv"} {
		if venv := filepath.Join(dir, name); exists(venv, "pyvenv.cfg") && exists(venv, "bin") {
			return env.With("VIRTUAL_ENV="+venv, "PATH="+filepath.Join(venv, "bin")+string(filepath.ListSeparator)+env.Get("PATH"))
		}
	}
	return env
}
