// Package e2e tests the belay program as people use it, with the real clients and the model mock.
package e2e

import (
	"testing"

	"belay/fixtures/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
