//go:build !linux

package main

// joinSession has nothing to do where the system ends a session's programs itself.
func joinSession(func()) error { return nil }
