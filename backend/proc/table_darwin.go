package proc

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

const stateZombie = 5

// adoptOrphans has no equivalent here, so orphans are found by their mark and their session.
func adoptOrphans() error { return nil }

// bootID is not needed: start times are by the wall clock.
func bootID() string { return "" }

func processes() ([]process, error) {
	rows, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Geteuid())
	table := make([]process, len(rows))
	for i := range rows {
		table[i] = describe(&rows[i])
	}
	return table, err
}

func lookUp(pid int) (process, bool) {
	row, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process{}, false
	}
	return describe(row), true
}

func describe(row *unix.KinfoProc) process {
	p := process{pid: int(row.Proc.P_pid), parent: int(row.Eproc.Ppid), zombie: row.Proc.P_stat == stateZombie}
	p.started = row.Proc.P_starttime.Nano()
	p.session, _ = unix.Getsid(p.pid)
	return p
}

// environment holds the arguments too, which does no harm to a search for a whole entry.
func environment(pid int) []string {
	block, _ := unix.SysctlRaw("kern.procargs2", pid)
	return strings.Split(string(block), "\x00")
}

// sessionName is unknown: a session's number alone may have been used again.
func sessionName(process) string { return "" }
