//go:build !linux

package terminal

func unmapProgram() {}
