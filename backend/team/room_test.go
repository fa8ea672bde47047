package team_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/store"
)

// shows checks the JSON at a path of a result.
func (w *world) shows(result, path, want string) {
	w.t.Helper()
	if got := gjson.Get(result, path).Raw; got != want {
		w.t.Errorf("%s is %s, want %s, in %s", path, got, want, result)
	}
}

func TestOnlyACoordinatorManagesRooms(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "lead", "ana", "zoé")
	w.room("app", "ana")
	for _, operation := range []string{"create_room", "delete_room", "set_room_members", "add_room_members", "remove_room_members"} {
		w.refused("forbidden", "ana", operation, args{"room_id": "app"})
	}
	w.shows(w.call("lead", "create_room", args{"room_id": "ops"}), "members", `[]`)
	w.refused("room_exists", "lead", "create_room", args{"room_id": "OPS"})
	for _, name := range []string{"", "a b", "../x", strings.Repeat("x", 65)} {
		w.refused("invalid_arguments", "lead", "create_room", args{"room_id": name})
	}
	w.shows(w.call("lead", "set_room_members", args{"room_id": "Ops", "members": []string{"LEAD", "zoe\u0301", "lead"}}), "members", `["lead","zoé"]`)
	w.refused("unknown_agent", "lead", "set_room_members", args{"room_id": "ops", "members": []string{"ana", "nobody"}})
	w.refused("invalid_arguments", "lead", "set_room_members", args{"room_id": "ops"})
	w.shows(w.call("lead", "list_rooms", nil), "rooms.#.members", `[["ana"],["lead","zoé"]]`)
	w.shows(w.call("ana", "list_rooms", nil), "rooms.#.room_id", `["app"]`)
	w.shows(w.call("lead", "set_room_members", args{"room_id": "ops", "members": []string{"ana"}}), "members", `["ana"]`)
}

func TestChangesToARoomAtOnceAreAllKept(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "lead", "old", "a", "b", "c", "d")
	w.room("app", "old")
	var calls sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d", "old"} {
		calls.Go(func() {
			operation := map[bool]string{false: "add_room_members", true: "remove_room_members"}[name == "old"]
			if _, err := w.try("lead", operation, args{"room_id": "app", "members": []string{name}}); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	w.shows(w.call("lead", "list_rooms", nil), "rooms.0.members", `["a","b","c","d"]`)
}

func TestARoomIsClosedToThoseNotInIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "lead", "ana", "bo", "cy", "late")
	w.room("app", "ana", "bo", "cy")
	post := func(id string) args { return args{"room": "app", "client_request_id": id, "content": id} }
	history := func(member, want string) {
		t.Helper()
		w.shows(w.call(member, "get_messages", args{"mode": "history"}), "items.#.content", want)
	}
	id := gjson.Get(w.call("ana", "send_room_message", post("plans")), "message.id").Str
	w.refused("forbidden", "lead", "send_room_message", post("x"))
	w.call("lead", "add_room_members", args{"room_id": "app", "members": []string{"late"}})
	w.call("lead", "remove_room_members", args{"room_id": "app", "members": []string{"cy"}})
	w.refused("forbidden", "cy", "send_room_message", post("x"))
	for _, stranger := range []string{"lead", "late", "cy"} {
		history(stranger, `[]`)
	}
	history("bo", `["plans"]`)

	w.call("bo", "acknowledge_messages", args{"message_ids": []string{id}})
	w.call("ana", "send_room_message", post("unread"))
	daily := post("daily")
	daily["repeat"] = args{"time_zone": "UTC", "times": []string{"06:00"}}
	schedule := gjson.Get(w.call("bo", "schedule_message", daily), "schedule.id").Str
	_, err := w.ArchiveRoom(w.owner(), "elsewhere")
	if err == nil || !strings.Contains(err.Error(), "belay room ls") {
		t.Errorf("an unknown room gave %v", err)
	}
	gone := w.call("lead", "delete_room", args{"room_id": "app"})
	w.shows(gone, "[former_members,withdrawn_deliveries,cancelled_schedules]", `[["ana","bo","late"],2,[{"id":"`+schedule+`","owner":"bo"}]]`)
	w.refused("unknown_room", "ana", "send_room_message", post("x"))
	history("bo", `["plans"]`)
	w.room("app", "cy")
	history("cy", `[]`)
}

func TestAnArchivedRoomKeepsItsNameAndItsMail(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "lead", "ana")
	w.room("app", "lead", "ana")
	w.call("lead", "send_room_message", args{"room": "app", "client_request_id": "1", "content": "last"})
	_, err := w.ArchiveRoom(w.owner(), "app")
	w.must(err)
	w.refused("room_archived", "lead", "send_room_message", args{"room": "app", "client_request_id": "2", "content": "more"})
	w.refused("room_archived", "lead", "add_room_members", args{"room_id": "app", "members": []string{"ana"}})
	w.refused("room_exists", "lead", "create_room", args{"room_id": "app"})
	w.shows(w.call("ana", "get_messages", args{"mode": "pending"}), "items.#.content", `["last"]`)
}

func TestEachRepositoryHasOneRoom(t *testing.T) {
	t.Parallel()
	w, root := newWorld(t, "a", "b", "c", "d"), t.TempDir()
	for _, command := range [][]string{
		{"init", "-q", "one/My Shop"}, {"init", "-q", "two/My Shop"},
		{"-C", "one/My Shop", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "First", "--allow-empty"},
		{"-C", "one/My Shop", "worktree", "add", "-q", "../../tree"},
	} {
		git := exec.CommandContext(t.Context(), "git", command...)
		git.Dir, git.Env = root, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root}
		w.must(git.Run())
	}
	start := func(name, dir string) {
		w.must(w.db.Write(w.owner(), func(tx *store.Tx) error {
			return w.agents.Created(w.owner(), tx, agent.Agent{Name: name, Dir: filepath.Join(root, dir)})
		}))
	}
	start("a", "tree")
	start("b", "one/My Shop")
	start("c", "two/My Shop")
	_, err := w.ArchiveRoom(w.owner(), "my-shop-2")
	w.must(err)
	start("d", "two/My Shop")
	rooms, err := w.Rooms(w.owner(), "")
	w.must(err)
	var got strings.Builder
	for _, room := range rooms {
		fmt.Fprintf(&got, "%s %s %v; ", room.Name, filepath.Base(filepath.Dir(wire.Or(room.Repo, ""))), room.Members)
	}
	if got.String() != "my-shop one [a b]; my-shop-2 two [c]; " {
		t.Errorf("the rooms are %s", &got)
	}
}
