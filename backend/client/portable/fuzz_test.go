package portable_test

import (
	"strings"
	"testing"

	"belay/backend/client/portable"
)

func FuzzShimCommandLines(f *testing.F) {
	f.Add("Bash|mcp__.*", `jq -r '.a' ~/x | tee "$LOG" 100%`, uint16(30))
	f.Fuzz(func(t *testing.T, matcher, command string, timeout uint16) {
		shim := portable.Shim{Source: "claude", Destination: "codex"}
		shim.Hook = portable.Hook{Event: "PreToolUse", Matcher: matcher, Command: command, Timeout: int(timeout)}
		args := shim.Args()
		if strings.ContainsAny(strings.Join(args, ""), " \t\r\n'\"`$%~&|;<>(){}[]*?!#\\^") {
			t.Fatalf("a shell would act on %q", args)
		}
		got, err := portable.ParseShim(args[1:])
		if err != nil || got.Hook.Matcher != matcher || got.Hook.Command != command || got.Hook.Timeout != int(timeout) {
			t.Fatalf("%+v comes back as %+v, %v", shim, got, err)
		}
	})
}
