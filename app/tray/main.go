// Command belay-tray shows the attention list and the agents in the system tray, and notifies of new items.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"belay/backend/api/local"
	"belay/backend/desktop"
	"belay/backend/home"
	"belay/backend/logfile"
)

func main() {
	if err := run(); errors.Is(err, desktop.ErrTrayRunning) {
		fmt.Println(desktop.TrayReady)
	} else if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func run() error {
	debug.SetGCPercent(25) // The live heap is tiny, and the default would let garbage reach 4 MiB.
	dir, err := home.Find()
	if err != nil {
		return err
	}
	if err := dir.Create(); err != nil {
		return err
	}
	ctx, quit := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer quit()
	release, err := desktop.ClaimTray(dir, quit)
	if err != nil {
		return err
	}
	defer release()
	logFile, err := os.OpenFile(dir.File("tray.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer logFile.Close()
	log.SetOutput(logfile.Writer{File: logFile, Path: logFile.Name()})
	if err := joinSession(quit); err != nil {
		return err
	}

	withSystray(func() {
		t := newTray(local.Client{Home: dir}, quit)
		fmt.Println(desktop.TrayReady)
		t.serve(ctx)
	})
	return nil
}
