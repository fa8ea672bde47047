//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"belay/backend/environ"
)

// process is one of the namespace, which holds nothing but the run.
type process struct {
	pid, parent  int
	command, dir string
	env          environ.Env
}

func procFile(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name)) // A process may go at any time.
	return string(text)
}

// procNumber reads a line such as "PPid: 7" of a file in /proc.
func procNumber(pid int, file, field string) (n int) {
	_, rest, _ := strings.Cut(procFile(pid, file), "\n"+field+":")
	_, _ = fmt.Sscan(rest, &n)
	return n
}

// processes leaves out the namespace's first, this one, and zombies.
func processes() (all []process) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		pid, _ := strconv.Atoi(filepath.Base(folder))
		command := strings.TrimSpace(strings.ReplaceAll(procFile(pid, "cmdline"), "\x00", " "))
		if pid != 1 && pid != os.Getpid() && command != "" {
			dir, _ := os.Readlink(filepath.Join(folder, "cwd"))
			all = append(all, process{pid, procNumber(pid, "status", "PPid"), command, dir, strings.Split(procFile(pid, "environ"), "\x00")})
		}
	}
	return all
}

// watches reports whether a process has an inotify watch on a folder.
func watches(pid int, inode uint64) bool {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", pid))
	for _, each := range descriptors {
		if strings.Contains(procFile(pid, "fdinfo/"+filepath.Base(each)), fmt.Sprintf(" ino:%x ", inode)) {
			return true
		}
	}
	return false
}
