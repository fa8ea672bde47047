package main

import (
	"bufio"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/desktop"
)

const (
	idleAgents = 20
	mostCPU    = 100 * time.Millisecond
)

// idleBench is what Belay's own processes cost while real clients rest at their prompts, each after one turn.
var idleBench = bench{"idle", measureIdle}

func measureIdle(w *world) ([]row, error) {
	mock, err := w.useClients()
	if err != nil {
		return nil, err
	}
	for i := range idleAgents {
		client, task := []string{"claude", "codex"}[i%2], fmt.Sprintf("Read part %d.", i)
		if err := w.run(w.belay, client, "--detach", "--no-worktree", task); err != nil {
			return nil, err
		} else if _, err := firstRequest(mock, client, task); err != nil {
			return nil, err
		}
	}
	agents, errAgents := w.awaitAll("idle")
	daemon, errDaemon := w.daemonPID()
	tray, errTray := startTray(w)
	if err := errors.Join(errAgents, errDaemon, errTray); err != nil {
		return nil, err
	}
	pids := []int{daemon, tray}
	for _, a := range agents {
		pids = append(pids, *a.HolderPID)
	}
	time.Sleep(15 * time.Second) // What follows a turn is done: the index, the counts, and memory given back.
	before, errBefore := cpuTimes(pids)
	time.Sleep(time.Minute)
	after, errAfter := cpuTimes(pids)
	memory, errMemory := procMiB(tray, "status", "VmRSS")
	if err := errors.Join(errBefore, errAfter, errMemory); err != nil {
		return nil, err
	}
	var holders time.Duration
	for i := range pids[2:] {
		holders += after[2+i] - before[2+i]
	}
	inDaemon, inTray := after[0]-before[0], after[1]-before[1]
	cpu := limited("CPU in a minute with 20 idle agents", duration(inDaemon+inTray+holders), duration(mostCPU))
	cpu.result = fmt.Sprintf("daemon %s, holders %s, tray %s", duration(inDaemon).text, duration(holders).text, duration(inTray).text)
	return []row{cpu, {what: "The tray's resident memory", belay: mebibytes(memory).text}}, nil
}

func cpuTimes(pids []int) (times []time.Duration, err error) {
	for _, pid := range pids {
		ran, unread := cpuTime(pid)
		times, err = append(times, ran), errors.Join(err, unread)
	}
	return times, err
}

// startTray puts the tray that is beside belay on a session bus of its own.
func startTray(w *world) (pid int, err error) {
	address, err := serve(w, w.command("dbus-daemon", "--session", "--nofork", "--print-address", "--address=unix:path="+filepath.Join(w.dir, "bus")))
	if err != nil {
		return 0, err
	}
	tray := w.command(filepath.Join(filepath.Dir(w.belay), "belay-tray"))
	tray.Env = w.env.With("DBUS_SESSION_BUS_ADDRESS=" + address)
	if said, err := serve(w, tray); err != nil || said != desktop.TrayReady {
		return 0, errors.Join(err, fmt.Errorf("the tray said %q", said))
	}
	return tray.Process.Pid, nil
}

// serve runs a program until the world closes, and returns the first line that it prints.
func serve(w *world, program *exec.Cmd) (string, error) {
	output, err := program.StdoutPipe()
	if err := errors.Join(err, program.Start()); err != nil {
		return "", err
	}
	w.atClose(func() error {
		err := program.Process.Kill()
		_ = program.Wait()
		return err
	})
	line, err := bufio.NewReader(output).ReadString('\n')
	return strings.TrimSpace(line), err
}
