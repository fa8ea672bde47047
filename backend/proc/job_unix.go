//go:build unix

package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// Run runs a program of the job, and then ends whatever is left of the job.
func (j Job) Run(cmd *exec.Cmd) error {
	Group(cmd)
	cmd.Env, cmd.Cancel = j.Env(cmd.Env), j.End
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	err = errors.Join(err, j.End())
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // An orphan may have dropped the mark.
	return err
}

// Await returns once the job has no process left, or ctx has ended.
func (j Job) Await(ctx context.Context) {
	for left, _ := j.members(); len(left) > 0 && ctx.Err() == nil; left, _ = j.members() {
		time.Sleep(10 * checkEvery)
	}
}

// End asks the job's processes to stop, which lets git remove its locks, and kills those that do not.
func (j Job) End() error {
	asked := map[int]bool{}
	for begun := time.Now(); ; time.Sleep(checkEvery + time.Since(begun)/20) {
		left, err := j.members()
		if err != nil || len(left) == 0 {
			return err
		} else if time.Since(begun) > giveUpAfter {
			return fmt.Errorf("processes %v could not be ended; end them yourself", left)
		}
		for _, pid := range left {
			signal := syscall.SIGTERM
			if time.Since(begun) > killAfter {
				signal = syscall.SIGKILL
			} else if asked[pid] {
				continue
			}
			if asked[pid] = true; syscall.Kill(-pid, signal) != nil { // It leads no group.
				_ = syscall.Kill(pid, signal)
			}
		}
	}
}

// members finds the marked processes and their descendants.
func (j Job) members() (found []int, err error) {
	table, err := processes()
	marked := map[int]bool{}
	table = slices.DeleteFunc(table, func(p process) bool {
		env := environment(p.pid)
		marked[p.pid] = slices.Contains(env, j.entry())
		return p.zombie || p.pid == os.Getpid() || slices.Contains(env, detachedEntry)
	})
	for before := -1; before != len(found); {
		before = len(found)
		for _, p := range table {
			if !slices.Contains(found, p.pid) && (marked[p.pid] || slices.Contains(found, p.parent)) {
				found = append(found, p.pid)
			}
		}
	}
	return found, err
}
