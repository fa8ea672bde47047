package client

import "fmt"

// WindowName names a window by its length. It rounds, as a length may be reported a minute short.
func WindowName(minutes int64) string {
	switch hours := (minutes + 30) / 60; {
	case minutes < 59:
		return fmt.Sprintf("%dm", minutes)
	case hours%24 == 0:
		return fmt.Sprintf("%dd", hours/24)
	default:
		return fmt.Sprintf("%dh", hours)
	}
}
