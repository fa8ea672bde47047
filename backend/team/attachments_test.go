package team_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/store"
)

func (w *world) upload(member, name, content string) string {
	w.t.Helper()
	return gjson.Get(w.call(member, "upload_attachment", args{"name": name, "data": []byte(content)}), "id").Str
}

func withFiles(id string, files []string, more args) args {
	in := args{"client_request_id": id, "content": "See the file", "attachments": files}
	maps.Copy(in, more)
	return in
}

func TestOnlyTheUploaderAndRecipientsReadAnAttachment(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "ada", "bob", "eve", "lead")
	w.room("shop", "ada", "bob")
	id := w.upload("ada", "plan.md", "# Plan")
	get, files := args{"id": id}, []string{id}
	w.gives("ada", "get_attachment", get, "text", "# Plan")
	w.refused("unknown_attachment", "bob", "get_attachment", get)
	w.refused("unknown_attachment", "eve", "send_message", withFiles("1", files, args{"to": "eve"}))

	w.call("ada", "send_message", withFiles("1", files, args{"to": "eve", "deliver_at": time.Now().Add(time.Hour).Format(time.RFC3339)}))
	w.call("ada", "send_room_message", withFiles("2", files, args{"room": "shop"}))
	w.gives("bob", "get_attachment", get, "text", "# Plan")
	w.refused("unknown_attachment", "eve", "get_attachment", get)
	w.refused("unknown_attachment", "lead", "get_attachment", get)
	w.call("lead", "delete_room", args{"room_id": "shop"})
	w.refused("unknown_attachment", "bob", "get_attachment", get)

	w.refused("attachment_refused", "ada", "upload_attachment", args{"name": "a.pdf", "data": []byte("%PDF")})
	w.refused("only `belay mcp` reads paths", "ada", "send_message", withFiles("3", []string{t.TempDir() + "/a.md"}, args{"to": "bob"}))
	w.refused("at most 5", "ada", "send_message", withFiles("3", slices.Repeat(files, 6), args{"to": "bob"}))
}

func TestAnAttachmentIsReadInParts(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "ada")
	id := w.upload("ada", "long.md", "# One\n"+strings.Repeat("é", 12_000)+"\n# Two")
	w.gives("ada", "get_attachment", args{"id": id}, "[total_chars,next_offset]", "[12012,12000]")
	w.gives("ada", "get_attachment", args{"id": id, "offset": 12_000}, "[text,next_offset]", `["éééééé\n# Two"]`)
	w.gives("ada", "get_attachment", args{"id": id, "offset": 5, "max_chars": 2}, "[text,next_offset]", `["\né",7]`)
	w.gives("ada", "get_attachment", args{"id": id, "headings": true}, "[headings.#.offset,last_part_offset,text]", "[[0,12007],12]")
	empty := w.upload("ada", "empty.txt", "")
	w.gives("ada", "get_attachment", args{"id": empty}, "[bytes,text]", `[0,""]`)
	for _, bad := range []args{
		{"id": id, "offset": -1}, {"id": id, "offset": 12_013}, {"id": id, "max_chars": 40_001}, {"id": id, "save_only": true}, {"id": empty, "headings": true},
	} {
		w.refused("invalid_arguments", "ada", "get_attachment", bad)
	}
}

func TestAnAttachmentStaysWhileAMessageOrAScheduleHasIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "ada", "bob")
	w.upload("ada", "unsent.txt", "same")
	w.call("ada", "send_message", withFiles("1", []string{w.upload("ada", "unread.txt", "same")}, args{"to": "bob"}))
	w.call("ada", "schedule_message", everyDay("2", args{"to": "bob", "attachments": []string{w.upload("ada", "daily.txt", "other")}}))
	kept := func(after time.Duration, want string) {
		t.Helper()
		w.must(w.SweepAttachments(t.Context(), time.Now().Add(after)))
		got, _, err := store.One[string](t.Context(), w.db, `SELECT concat_ws(' ', (SELECT count(*) FROM attachment_contents),
			(SELECT group_concat(name, ' ' ORDER BY name) FROM attachments))`)
		if err != nil || got != want {
			t.Errorf("after %v there are %q (%v), want %q", after, got, err, want)
		}
	}
	const year = 365 * 24 * time.Hour
	kept(time.Minute, "2 daily.txt unread.txt unsent.txt")
	kept(year, "2 daily.txt unread.txt")
	w.call("ada", "cancel_scheduled", args{"id": "s1"})
	kept(year, "1 unread.txt")
	w.change(`DELETE FROM letters`)
	kept(year, "0")
}
