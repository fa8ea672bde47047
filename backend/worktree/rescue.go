package worktree

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/files"
	"belay/backend/git"
	"belay/backend/store"
)

const (
	rescuedRefs = "refs/belay/rescued/"
	rescueNote  = "rescue.json"
)

func (s *Service) rescuesFolder() string { return s.Logins.Config.Home.File("rescued") }

// rescue saves what the survey found, and is nil if that was nothing.
func (s *Service) rescue(ctx context.Context, v *survey) (*wire.Rescue, error) {
	summary := v.summary()
	if summary == "" && len(v.ignored) == 0 {
		return nil, nil
	}
	r := wire.Rescue{At: store.Now().Time, Path: v.Path, Repo: v.Repo, Summary: wire.OrNil(summary)}
	if err := os.MkdirAll(s.rescuesFolder(), 0o700); err != nil {
		return nil, err
	}
	name := strings.ReplaceAll(strings.TrimPrefix(v.Branch, "belay/"), "/", "-")
	folder, err := os.MkdirTemp(s.rescuesFolder(), name+"-"+r.At.Format("20060102")+"-")
	if err != nil {
		return nil, err
	}
	var saved []string
	if len(v.ignored) > 0 {
		r.SetAside = new(filepath.Join(folder, "files"))
		saved, err = append(saved, "ignored files in "+*r.SetAside), v.setAside(*r.SetAside)
	}
	if summary != "" && err == nil {
		r.Ref = new(rescuedRefs + filepath.Base(folder))
		saved, err = append(saved, "work under "+*r.Ref), v.commitRescue(ctx, *r.Ref)
	}
	if err == nil && slices.ContainsFunc(v.ignored, func(name string) bool {
		return !hasSameContent(filepath.Join(v.Path, name), filepath.Join(*r.SetAside, name))
	}) {
		err = errStillChanging
	}
	note, _ := json.MarshalIndent(r, "", "  ") // It has only text and a time.
	if err == nil {
		err = files.Replace(filepath.Join(folder, rescueNote), note)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	return &r, s.DB.Write(ctx, func(tx *store.Tx) error {
		s.Events.Append(ctx, tx, event.Entry{
			Type: "worktree.rescued", Agent: v.owningAgent(), Text: "Saved " + strings.Join(saved, " and "),
			Data: event.Data{"path": r.Path, "repo": r.Repo, "ref": r.Ref, "set_aside": r.SetAside},
		})
		return nil
	})
}

// commitRescue makes a commit shaped like a stash: its tree is the folder, its first parent HEAD, and its second what
// was staged. Every other commit of the worktree is a further parent.
func (v *survey) commitRescue(ctx context.Context, ref string) error {
	repo := v.in(v.common).AsBelay()
	durably := func(args ...string) (string, error) {
		return repo.Run(ctx, append([]string{"-c", "core.fsync=all"}, args...)...)
	}
	commit := func(tree, message string, parents ...string) (string, error) {
		args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
		for _, parent := range parents {
			args = append(args, "-p", parent) // Git drops a repeat.
		}
		return durably(args...)
	}
	head := cmp.Or(v.head, v.tip, v.BaseCommit)
	staged, whole, err := v.states(ctx, head)
	if err != nil {
		return err
	}
	index, err := commit(staged, "Staged in "+v.Branch, head)
	if err != nil {
		return err
	}
	id, err := commit(whole, "Rescued from "+v.Branch+"\n\n"+v.summary(), append([]string{head, index}, v.tips...)...)
	if err != nil {
		return err
	} else if _, err := durably("update-ref", ref, id, ""); err != nil {
		return err
	}
	// Verify: every object can be reached from the ref, and the folder still is what the ref holds.
	if _, err := repo.Run(ctx, "rev-list", "--objects", "--quiet", ref, "--not", "--branches", "--"); err != nil {
		return err
	} else if stagedNow, wholeNow, err := v.states(ctx, head); err != nil || stagedNow != staged || wholeNow != whole {
		return cmp.Or(err, errStillChanging)
	}
	return nil
}

// states stores the index and the folder as trees. Whichever is gone is taken to be unchanged.
func (v *survey) states(ctx context.Context, head string) (staged, whole string, err error) {
	if staged = head + "^{tree}"; v.hasPrivate("index") {
		staged, err = v.in(v.private).Staged(ctx)
	}
	if whole = staged; v.present && err == nil {
		whole, err = v.in(v.Path).Snapshot(ctx)
	}
	return staged, whole, err
}

// addRestoreCommand aims at the old path while that is free, since conversations name it.
func addRestoreCommand(r *wire.Rescue) {
	if r == nil || r.Ref == nil {
		return
	}
	ref, path := *r.Ref, r.Path
	name := strings.TrimPrefix(ref, rescuedRefs)
	if !isAbsent(path) {
		path = filepath.Join(filepath.Dir(path), name)
	}
	r.Command = new(fmt.Sprintf("git -C %s worktree add -b %s %s %s && git -C %[3]s read-tree --reset -u %[5]s && git -C %[3]s read-tree %[6]s",
		shellWord(r.Repo), shellWord("rescued/"+name), shellWord(path), shellWord(ref+"^1"), shellWord(ref), shellWord(ref+"^2")))
}

func shellWord(text string) string {
	if runtime.GOOS == "windows" {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Rescues lists what was saved and is still there, newest first.
func (s *Service) Rescues(ctx context.Context, env environ.Env) ([]wire.Rescue, error) {
	rescues := []wire.Rescue{}
	folders, err := os.ReadDir(s.rescuesFolder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, folder := range folders {
		var r wire.Rescue
		if note, err := os.ReadFile(filepath.Join(s.rescuesFolder(), folder.Name(), rescueNote)); err != nil || json.Unmarshal(note, &r) != nil {
			continue // A rescue that was cut short, which left its worktree whole.
		}
		if r.Ref != nil {
			if id, err := commitOf(ctx, git.Folder{Dir: r.Repo, Env: env}, *r.Ref); err == nil && id == "" {
				r.Ref, r.Summary = nil, nil
			}
		}
		if r.SetAside != nil && isAbsent(*r.SetAside) {
			r.SetAside = nil
		}
		if addRestoreCommand(&r); r.Ref != nil || r.SetAside != nil {
			rescues = append(rescues, r)
		}
	}
	slices.SortFunc(rescues, func(a, b wire.Rescue) int { return b.At.Compare(a.At) })
	return rescues, nil
}
