package e2e

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/store"
	"belay/fixtures/rig"
)

func TestFilesCrossTheBridgeAndSchedulesOutliveTheDaemon(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	sdk := startSDK(r)
	adasFile, ada := credentialOf(r, "ada")
	_, bob := credentialOf(r, "bob")
	sdk.bridge("ada", r.Env.With("CLAUDE_CONFIG_DIR="+filepath.Join(r.Home, "work-login")), "mcp", "--config", adasFile)
	sdk.take(fields{"connection": "bob", "url": bob.Address + "/mcp", "headers": fields{"Authorization": "Bearer " + bob.Token}})

	var shot bytes.Buffer
	r.Must(png.Encode(&shot, image.NewGray(image.Rect(0, 0, 4, 4))))
	const page = "<script>alert(1)</script>"
	paths := []string{filepath.Join(r.Home, "CLAUDE.md"), filepath.Join(r.Home, "shot é.png")}
	r.Must(os.WriteFile(paths[0], []byte(page), 0o600))
	r.Must(os.WriteFile(paths[1], append(shot.Bytes(), make([]byte, 10<<20-shot.Len())...), 0o600))
	send := func(paths ...string) fields {
		return fields{"to": "bob", "client_request_id": "1", "content": "Look", "attachments": paths}
	}
	sdk.refused("attachment_refused", "ada", "send_message", send(paths[0], adasFile))
	sdk.refused("attachment_refused", "bob", "send_message", send(paths[0]))
	files := sdk.call("ada", "send_message", send(paths...)).Get("message.attachments.#.id").Array()
	if !sdk.call("ada", "call_operation", fields{"operation": "send_message", "arguments": send(paths...)}).Get("duplicate").Bool() {
		t.Error("a retry with the same files made another message")
	}
	content := func(id gjson.Result) gjson.Result {
		return sdk.take(fields{"connection": "bob", "tool": "get_attachment", "input": fields{"id": id.Str}}).Get("content.1")
	}
	shown, _ := base64.StdEncoding.DecodeString(content(files[1]).Get("data").Str)
	if size, err := png.DecodeConfig(bytes.NewReader(shown)); err != nil || size.Width != 4 || content(files[0]).Get("text").Str != page {
		t.Errorf("the recipient sees %v (%v) and %s", size, err, content(files[0]))
	}

	save := func(folder string) fields {
		return fields{"id": files[0].Str, "save_to": filepath.Join(r.Home, folder), "save_only": true}
	}
	sdk.refused("attachment_refused", "bob", "get_attachment", save("in"))
	sdk.refused("attachment_refused", "ada", "get_attachment", save("work-login/rules"))
	saved := sdk.call("ada", "get_attachment", save("in")).Get("saved_to").Str
	if text, _ := os.ReadFile(saved); filepath.Base(saved) != "CLAUDE (attachment).md" || string(text) != page {
		t.Errorf("%s holds %q", saved, text)
	}

	owner, err := local.Client{Home: r.State}.Token()
	r.Must(err)
	for token, status := range map[string]int{owner: http.StatusOK, ada.Token: http.StatusForbidden} {
		request, err := http.NewRequest(http.MethodGet, ada.Address+wire.Prefix+"/team/attachments/"+files[0].Str, nil)
		r.Must(err)
		request.Header.Set("Authorization", "Bearer "+token)
		answer, err := http.DefaultClient.Do(request)
		r.Must(err)
		body, _ := io.ReadAll(answer.Body)
		answer.Body.Close()
		if header := answer.Header.Get; answer.StatusCode != status {
			t.Errorf("the download gave %d, want %d", answer.StatusCode, status)
		} else if token == owner {
			r.Contains("the download", header("Content-Type")+header("Content-Disposition")+header("Content-Security-Policy")+string(body),
				"text/plain", `attachment; filename="CLAUDE (attachment).md"`, "sandbox", page)
		}
	}

	repeat := fields{"time_zone": "UTC", "times": []string{time.Now().UTC().Add(-time.Hour).Format("15:04")}}
	sdk.call("ada", "schedule_message", fields{"to": []string{"ada"}, "client_request_id": "2", "content": "Stand-up", "repeat": repeat, "attachments": paths[:1]})
	r.KillDaemon()
	db, err := store.Open(t.Context(), r.State.Database())
	r.Must(err)
	r.Must(db.Write(t.Context(), func(tx *store.Tx) error {
		tx.Exec(t.Context(), `UPDATE schedules SET next_at = next_at - ?`, (72 * time.Hour).Milliseconds())
		return nil
	}))
	r.Must(db.Close())
	r.Run("up")
	r.Until("the missed slot", func() bool { return sdk.call("ada", "get_messages", nil).Get("items.#").Int() > 0 })
	r.KillDaemon()
	r.Contains("the list", r.Run("team", "schedules"), "s1", "UTC", "Stand-up")
	r.Contains("the mail", sdk.call("ada", "get_messages", nil).Get("[items.#,items.0.late,items.0.attachments.0.name]").Raw, `[1,true,"CLAUDE.md"]`)
	r.Run("team", "schedules", "cancel", "s1")
	r.Contains("the list", r.Run("team", "schedules", "--json"), "[]")
	r.Refuses(1, "unknown_schedule", "team", "schedules", "cancel", "s9")
}
