package harness

import (
	"testing"

	"belay/backend/client/portable"
	"belay/fixtures/sized"
)

func TestAHarnessHasLimits(t *testing.T) {
	full := portable.Harness{
		Hooks: make([]portable.Hook, maxHooks), Servers: make([]portable.Server, maxServers), Permissions: make([]portable.Permission, maxPermissions),
	}
	if err := checkCounts(full); err != nil {
		t.Error(err)
	}
	sized.Refused(t, checkCounts(portable.Harness{Hooks: append(full.Hooks, portable.Hook{})}), "1001 hooks")
	sized.Refused(t, checkCounts(portable.Harness{Servers: append(full.Servers, portable.Server{})}), "1001 MCP servers")
	sized.Refused(t, checkCounts(portable.Harness{Permissions: append(full.Permissions, portable.Permission{})}), "the limit is 10000")
}
