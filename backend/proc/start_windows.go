package proc

import (
	"errors"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Start runs the tree's program, with no console window. The channel gets its exit code.
func (t *Tree) Start(cmd *exec.Cmd) (<-chan int, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	var resumed error
	err := errors.Join(t.Root(cmd.Process.Pid), cmd.Process.WithHandle(func(handle uintptr) {
		if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(handle); status != 0 {
			resumed = windows.NTStatus(status)
		}
	}))
	if err = errors.Join(err, resumed); err != nil {
		return nil, errors.Join(err, cmd.Process.Kill())
	}
	exited := make(chan int, 1)
	go func() {
		state, _ := cmd.Process.Wait() // A nil state's code is -1.
		exited <- state.ExitCode()
	}()
	return exited, nil
}
