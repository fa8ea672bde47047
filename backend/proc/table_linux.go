package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// bootID is needed because start times count from the boot.
func bootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(bytes.TrimSpace(id))
}

func processes() ([]process, error) {
	entries, err := os.ReadDir("/proc")
	var table []process
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, found := lookUp(pid); found {
				table = append(table, p)
			}
		}
	}
	return table, err
}

func lookUp(pid int) (process, bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])) // The name before it may hold anything.
	if len(fields) < 20 {
		return process{}, false
	}
	p := process{pid: pid, zombie: fields[0] == "Z"}
	p.parent, _ = strconv.Atoi(fields[1])
	p.session, _ = strconv.Atoi(fields[3])
	p.started, _ = strconv.ParseInt(fields[19], 10, 64)
	return p, true
}

func environment(pid int) []string {
	block, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return strings.Split(string(block), "\x00")
}

// sessionName adds the scheduler's group, which each new session gets, and whose number is never used again.
func sessionName(p process) string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/autogroup", p.pid))
	if group, _, found := strings.Cut(string(line), " "); found {
		return strconv.Itoa(p.session) + group
	}
	return ""
}
