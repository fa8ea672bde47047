package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/fixtures/rig"
	"belay/fixtures/smalldisk"
)

func TestALandingAndACardWaitForRoomOnAFullDisk(t *testing.T) {
	t.Parallel()
	if !smalldisk.Inside(t, "RIG_INSTALLED_BIN="+rig.Bin) {
		return
	}
	f := floor{yard{rig.New(t)}}
	f.Must(f.State.Create())
	smalldisk.Mount(t, string(f.State), "32m")
	t.Cleanup(func() { f.Try("down", "--all") }) // The rig's own comes after the disk has gone.
	const needsRoom = `head -c 2000000 /dev/zero > "$HOME/.belay/big$$" && rm "$HOME/.belay/big$$" || { rm "$HOME/.belay/big$$"; exit 1; }`
	f.client("writer", needsRoom+"; echo work > card.txt; says done")
	id := f.add("--task", task, "--chain", "writer")
	f.commit(f.branch("ann"), "ann.txt", "work")

	filler := f.State.File("filler")
	fillsOnce := `[ -e "$HOME/filled" ] || { touch "$HOME/filled"; cat /dev/zero > "$HOME/.belay/filler"; }; `
	landing := f.Command("land", "ann", "--test", fillsOnce+needsRoom)
	f.Must(landing.Start())
	f.UntilAttention("disk")
	f.Until("the card is queued", func() bool { return f.Try("card", "run", id).Code == 0 })
	f.Until("both wait", func() bool {
		log := string(bytesOf(f.Rig, f.State.DaemonLog()))
		return strings.Contains(log, `loop=land error="the disk is full`) && strings.Contains(log, `loop=card error="the disk is full`)
	})

	f.Must(os.Remove(filler))
	f.Must(landing.Wait())
	f.equal("the trunk's file", string(bytesOf(f.Rig, filepath.Join(f.Repo, "ann.txt"))), "work")
	f.rests(id, "done", "build", "writer completed")
}
