// Package daemon wires the services together, and starts the one process that runs them.
package daemon

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"belay/backend/attention"
	"belay/backend/autostart"
	"belay/backend/backup"
	"belay/backend/config"
	"belay/backend/disk"
	"belay/backend/home"
	"belay/backend/httpd"
	"belay/backend/login"
	"belay/backend/loop"
	"belay/backend/notify"
	"belay/backend/share"
	"belay/backend/store"
	"belay/backend/version"
)

// ErrAlreadyRunning means that another daemon serves the state folder.
var ErrAlreadyRunning = errors.New("a daemon is already running; `belay status` describes it")

// mostReplacements keeps a failing disk from being filled with databases that are set aside.
const mostReplacements = 5

// Run serves a state folder until ctx ends or the owner stops it. It calls ready once requests are answered, with
// the databases that it found damaged. If one turns out to be damaged later, the services start again without it.
func Run(ctx context.Context, dir home.Dir, ready func([]backup.Loss)) error {
	release, err := claim(ctx, dir)
	if err != nil {
		return err
	}
	defer release()
	lock := anchorAt(dir.DaemonLock())
	defer disk.ClaimScratch(dir.Scratch())()
	disk.Tend(string(dir)) // On a full disk, this makes the room in which to start.
	databases := Databases(dir)
	losses, err := databases.Prepare(ctx, dir.Served())
	for replaced := 0; err == nil; replaced++ {
		err = runServices(ctx, dir, lock, losses, func() {
			ready(losses)
			losses = nil
		})
		found, damaged := errors.AsType[*backup.DamageError](err)
		if !damaged || replaced == mostReplacements {
			break
		}
		var loss backup.Loss
		loss, err = found.Database.Replace(context.WithoutCancel(ctx), found.Damage)
		losses = append(losses, loss)
	}
	if err != nil {
		return err
	} else if err := databases.BackUpIfDue(context.WithoutCancel(ctx), true); err != nil {
		slog.WarnContext(ctx, "no backup was made at the stop", "error", err)
	}
	return nil
}

// runServices returns once all that it started has stopped, and the databases are closed.
func runServices(ctx context.Context, dir home.Dir, lock anchor, losses []backup.Loss, ready func()) error {
	health := attention.NewHealth(string(dir))
	ctx, suspicion := store.WithSuspicion(loop.WithMonitor(ctx, health.Monitor))
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	source := config.Source{Home: dir, Clients: login.ClientNames()}
	settings, err := source.Load("", os.Environ())
	if err != nil {
		return err
	}
	listener, err := listen(ctx, dir, config.Port.In(settings))
	if err != nil {
		return err
	}
	defer listener.Close()
	db, err := store.Open(ctx, dir.Database())
	if err != nil {
		return Databases(dir).Explain(ctx, err)
	}
	defer db.Close()
	database := anchorAt(dir.Database())
	defer func() {
		if database.isLost() { // A file that was moved gets all its commits, and one put in its place gets none.
			_ = db.EmptyLog(context.WithoutCancel(ctx))
		}
	}()

	var running sync.WaitGroup
	defer running.Wait()
	defer stop(nil)
	spawn := func(serve func(context.Context)) { running.Go(func() { serve(ctx) }) }
	server, err := startServices(ctx, source, db, losses, spawn)
	if err != nil {
		return Databases(dir).Explain(ctx, err)
	}
	server.URL, server.Shutdown = "http://"+listener.Addr().String(), func() { stop(nil) }
	if server.OwnerToken, err = ownerToken(dir); err != nil {
		return err
	}
	server.Share = share.New(server.Agents.Attention, settings)
	server.Notify = &notify.Service{Attention: server.Agents.Attention, Env: server.Agents.Shell.Env, Board: server.Share.URL}
	handler, timeout := server.Handler(), time.Duration(config.APITimeout.In(settings))*time.Second
	newServer := func(ctx context.Context) *http.Server { return httpd.New(ctx, handler, timeout) }
	if err := server.Share.Start(ctx, newServer); err != nil {
		return Databases(dir).Explain(ctx, err)
	}
	spawn(server.Share.Serve)
	spawn(server.Notify.Serve)
	spawn(func(ctx context.Context) { health.Serve(ctx, server.Agents.Attention) })
	spawn(func(ctx context.Context) { stop(Databases(dir).AwaitDamage(ctx, suspicion)) })
	spawn(func(ctx context.Context) { stop(awaitLoss(ctx, server.Agents.Files, lock, database)) })
	if err := autostart.Sync(source); err != nil { // Belay may have moved, or the file may have been edited.
		slog.WarnContext(ctx, "start at login", "error", err)
	}
	if err := publishAddress(dir, server.URL); err != nil {
		return err
	}
	slog.InfoContext(ctx, "started", "url", server.URL, "version", version.Version, "pid", os.Getpid())
	ready()
	err = serve(ctx, dir, listener, newServer(ctx))
	if found, damaged := errors.AsType[*backup.DamageError](context.Cause(ctx)); damaged {
		return found
	} else if errors.Is(context.Cause(ctx), errAdrift) {
		return context.Cause(ctx)
	}
	return err
}

func serve(ctx context.Context, dir home.Dir, listener net.Listener, server *http.Server) (err error) {
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	if !errors.Is(context.Cause(ctx), errAdrift) {
		_ = withdrawAddress(dir) // The port is free for others a while before the lock is. The next daemon tries again.
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	_ = server.Shutdown(ctx) // What has not finished by then is cut off.
	return errors.Join(err, server.Close())
}
