package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/plain"
	"belay/fixtures/modelmock"
	"belay/fixtures/rig"
)

// sentinel is something that not everyone may see, in any spelling.
type sentinel struct {
	what    string
	pattern *regexp.Regexp
}

// planted is a daemon in which the owner's boss and the guest's gadget wait at walls, and the operator has an agent too.
type planted struct {
	floor
	owner, olga, operator, guest, operatorsAgent, guestsAgent, outsider, stranger asker
	// lead is an outside member with every right.
	lead asker

	sentinels []sentinel
	// reset is the earlier of the two. Their times of day are hours from any that the test can see pass.
	reset time.Time
	// Each person's things, as requests name them.
	owners, operators, guests things
}

func (w *planted) watchFor(what string, patterns ...string) {
	w.sentinels = append(w.sentinels, sentinel{what, regexp.MustCompile(strings.Join(patterns, "|"))})
}

// text makes a sentinel that is one word, so that no wrapping or excerpt parts it.
func (w *planted) text(what string) string {
	word := fmt.Sprintf("quokka%c", 'a'+len(w.sentinels))
	w.watchFor(what, word)
	return word
}

// spellings are those of an instant: RFC 3339 and plain.Moment both hold its time of day.
func spellings(t time.Time) []string {
	return []string{
		`(^|[^\d:])` + t.Format("15:04"), t.Format("3:04") + `\W*[apAP][mM]`, fmt.Sprintf(`\b%d(000)?\b`, t.Unix()),
		t.Format("2006-01-02"), t.Format(`\bJan 2\b`), t.Format(`\b2 Jan\b`), plain.Span(time.Until(t)),
	}
}

func writeConversation(r *rig.Rig, prompt string) (path string) {
	path = filepath.Join(r.Home, ".claude", "projects", "shop", "5b1e6c0a-7d52-4f3e-9a41-2c8d0e6f7a19.jsonl")
	r.Write(path, "")
	appendPrompts(r, path, 1, prompt)
	return path
}

func appendPrompts(r *rig.Rig, path string, count int, prompt string) {
	before, err := os.ReadFile(path)
	r.Must(err)
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	r.Must(err)
	defer file.Close()
	for i, first := 0, strings.Count(string(before), "\n"); i < count; i++ {
		entry := fields{
			"type": "user", "uuid": fmt.Sprint("u", first+i), "message": fields{"role": "user", "content": prompt},
			"cwd": r.Repo, "sessionId": strings.TrimSuffix(filepath.Base(path), ".jsonl"), "timestamp": time.Now().UTC(),
		}
		if first+i > 0 {
			entry["parentUuid"] = fmt.Sprint("u", first+i-1)
		}
		_, err = fmt.Fprintln(file, encode(entry))
		r.Must(err)
	}
}

// invitePeople starts the daemon. Nothing is planted yet, so that a stream can hear it happen.
func invitePeople(f floor) *planted {
	w := &planted{floor: f, reset: time.Now().UTC().Add(3*24*time.Hour + 7*time.Hour + 40*time.Minute).Truncate(time.Minute)}
	// Claude Code names no account for a dummy token. Once ~/retired exists, no route starts a real client.
	const retired = `[ -e "$HOME/retired" ] && exit 1; `
	w.Env = w.Env.With(noRateLimits...).With("TZ=UTC", "BELAY_WORKTREE_AUTO=false", "BELAY_GEMINI_BIN=missing", "BELAY_PI_BIN=missing", "BELAY_GROK_BIN=missing",
		"BELAY_MAILBOX_ESCALATION_SECONDS=1", "BELAY_CODEX_BIN="+w.Script("codex", retired+`exec codex "$@"`),
		"BELAY_CLAUDE_BIN="+w.Script("claude", `[ "$1" = auth ] && exec echo '{"loggedIn": true, "email": "ann@owner.invalid"}'; `+retired+`exec claude "$@"`))
	w.Write(filepath.Join(w.Home, ".profile"), w.read(w.Home, ".profile")+"\n"+exports(w.Env))
	w.owner = ownerOf(w.Rig)
	shared := w.Share()
	w.olga, w.operator, w.guest = invite(w.Rig, shared, "olga", wire.RoleOwner), invite(w.Rig, shared, "otto", wire.RoleOperator), invite(w.Rig, shared, "gus", wire.RoleGuest)
	w.outsider, w.lead, w.stranger = w.olga.admit("scout"), w.olga.admit("lead"), w.olga.as("a stranger", "")
	return w
}

func exports(env []string) (script string) {
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); strings.HasSuffix(name, "_BIN") {
			script += fmt.Sprintf("export %s='%s'\n", name, value)
		}
	}
	return script
}

// start starts an agent for a person, and returns it as an asker.
func (w *planted) start(person, command, name string, args ...string) asker {
	w.Run(append([]string{command, "--detach", "--name", name}, args...)...)
	w.owner.must(http.MethodPut, "/agents/"+name+"/person", fields{"person": person})
	tokens, _ := filepath.Glob(filepath.Join(string(w.State), "agents", "*", "token"))
	for _, path := range tokens {
		a := w.owner.as(name, strings.TrimSpace(w.read(path, "")))
		if _, holder := a.ask(get("/team/identity")); holder.Get("name").Str == name {
			return a
		}
	}
	w.T.Fatalf("%s has no token", name)
	return asker{}
}

func (w *planted) plant() {
	w.watchFor("an e-mail address", `@\w+\.invalid`)
	w.watchFor("a path", `rig\W.{1,12}`+strings.TrimPrefix(filepath.Base(filepath.Dir(w.Home)), "rig é "), `\.belay/agents`)
	w.owners = things{"dir": w.Repo, "repo": w.Repo, "room": "shop", "room_id": "shop", "login": "claude:default", "person": "olga"}
	boss := w.plantWalls()
	w.plantMail(boss)
	w.plantWork(boss)
	w.Write(filepath.Join(w.Home, "retired"), "")
}

// plantWalls has the guest's agent hand off from Claude Code to Codex, where both it and the owner's then wait.
func (w *planted) plantWalls() (boss asker) {
	second := w.reset.Add(26 * time.Hour)
	w.watchFor("a reset time", append(spellings(w.reset), spellings(second)...)...)
	w.watchFor("a usage figure", `\b87\.3`, `\b87 ?%`, `percent\\?": ?87\b`)
	wall := func(reset time.Time) modelmock.State {
		return modelmock.State{Mode: modelmock.Wall, Window: modelmock.SevenDay, ResetAt: reset.Unix()}
	}
	w.Mock.Set("claude", wall(w.reset))
	w.Mock.Set("codex", modelmock.State{Text: "Done.", Window: modelmock.SevenDay, UsedPercent: 87.3, OtherPercent: 87.3, ResetAt: second.Unix()})
	w.guestsAgent = w.start("gus", "claude", "gadget", "--order", "claude,codex", "Mend the cart")
	w.operatorsAgent = w.start("otto", "run", "ottos", "--worktree", "--", "sh", "-c", "cat", w.text("the operator's task"))
	boss = w.start("owner", "codex", "boss", "--order", "codex", w.text("the owner's task"))
	w.UntilAttention("handoff")
	w.UntilAsked("codex", "quokka")
	for _, name := range []string{"boss", "gadget"} {
		w.UntilScreen(name, "Done.")
		w.UntilState(name, "idle")
	}
	cursor := func(name string) string { return w.owner.get("/agents/" + name + "/thread").Get("follow").Str }
	w.owners = w.owners.with(things{"name": "boss", "agent": "boss", "to": "boss", "followThread.cursor": cursor("boss")})
	w.guests = things{"name": "gadget", "agent": "gadget", "to": "gadget", "followThread.cursor": cursor("gadget"), "person": "gus"}
	w.operators = things{"name": "ottos", "agent": "ottos", "to": "ottos", "person": "otto"}
	w.Mock.Set("codex", wall(second))
	for _, name := range []string{"boss", "gadget"} {
		w.Submit(name, "Carry on")
	}
	w.UntilState("boss", "waiting")
	w.UntilState("gadget", "waiting")
	return boss
}

func (w *planted) plantMail(boss asker) {
	send := func(to, text string) any {
		return w.owner.must(http.MethodPost, "/messages", fields{"to": to, "text": text}).Get("0.id").Int()
	}
	w.owners["messages.id"], w.guests["messages.id"] = send("boss", w.text("a message's body")), send("gadget", "Take your time")
	for _, item := range rig.JSON[[]wire.Attention](w.Rig, "attention") {
		if item.Kind == "wall" {
			map[string]things{"boss": w.owners, "gadget": w.guests}[*item.Agent]["attention.id"] = item.ID
		}
	}
	w.Run("team", "set", "lead", "--coordinator", "--broadcast")
	w.Run("room", "create", "board", "boss", "lead")
	file := boss.call("upload_attachment", fields{"name": "plan.txt", "data": []byte(w.text("an attachment"))}).Get("id").Str
	letter := w.text("team mail")
	boss.call("send_message", fields{"to": "lead", "client_request_id": "1", "content": letter, "attachments": []any{file}})
	w.lead.call("send_room_message", fields{"room": "board", "client_request_id": "2", "content": letter})
	boss.call("send_room_message", fields{"room": "shop", "client_request_id": "5", "content": letter}) // The guest's agent is in it.
	w.lead.call("send_message", fields{"to": "owner", "kind": "question", "client_request_id": "3", "content": letter})
	boss.call("set_owner_requests", fields{"count": 1, "text": w.text("a request to the owner")})
	daily := fields{"time_zone": "UTC", "times": []string{time.Now().UTC().Add(-time.Hour).Format("15:04")}}
	w.lead.call("schedule_message", fields{"to": []string{"boss"}, "repeat": daily, "client_request_id": "4", "content": letter})
	schedule := w.owner.get("/team/schedules").Get("0.id").Str
	w.owners = w.owners.with(things{
		"attachments.id": file, "get_attachment.id": file, "schedules.id": schedule, "cancel_scheduled.id": schedule, "repeat": daily,
		"requests.id":  w.owner.get("/team/requests").Get("0.id").Int(),
		"members.name": "lead", "runtimes.name": "scout", "a": "boss", "b": "lead", "members": []string{"scout"},
		"message_ids": []string{w.owner.get("/team/messages?a=boss&b=lead").Get("items.0.id").Str},
	})
	w.watchFor(aSecret, w.owner.token, w.olga.token, w.operator.token, w.guest.token, boss.token, w.lead.token, w.outsider.token, w.guestsAgent.token)
}

func (w *planted) plantWork(boss asker) {
	title := w.text("a conversation's title")
	transcript := writeConversation(w.Rig, title)
	conversation := rig.JSON[[]wire.Conversation](w.Rig, "history", "--search", title)[0].ID
	w.owners["followConversation.cursor"] = w.owner.get("/conversations/" + conversation + "/page").Get("follow").Str
	appendPrompts(w.Rig, transcript, 1, w.text("a conversation's text"))

	w.Run("memory", "on")
	boss.call("remember", fields{"room_id": "shop", "kind": "fix", "text": "The cart needs " + w.text("a lesson"), "evidence": "cart.js:1"})
	w.owner.must(http.MethodPost, "/memory/rooms/shop/apply", fields{"revision": w.owner.get("/memory/rooms/shop").Get("revision").Int(), "operations": []fields{
		{"op": "add", "kind": "gotcha", "title": "The cart counts " + w.text("an entry of memory"), "text": "Always.", "evidence": "cart.js:1"},
	}})
	writeTask(w.Rig, "health", "0 0 1 1 *", "true "+w.text("a cron task"))
	w.Write(filepath.Join(".git", "info", "exclude"), ".belay\n") // The guest's agent works in this folder, and sees its diff.
	w.Run("trust")
	w.owner.must(http.MethodPost, "/notify", fields{"name": "phone", "type": "command", "address": "true " + w.text(aSecret)})

	w.client("muse", `echo "`+w.text("a card's work")+`" > cart.js; pwd; git log -1; echo "Usage limit reached. Try again at `+
		w.reset.Format(time.RFC3339)+`" >&2; exit 1`)
	card := w.add("--task", w.text("a card's task"), "--chain", "muse,claude", "--queue")
	w.waits(card, "quota")
	w.Run("run", "--detach", "--worktree", "--name", "lander", "--", "cat")
	worktree := w.Agent("lander").Dir
	w.commit(worktree, "stock.js", "")
	w.Refuses(1, "", "land", "lander", "--test", "pwd; echo "+w.text("a test's output")+"; false")
	w.UntilAttention("held") // The news of the bounce cannot be typed. Later, this would pass for a request's doing.
	w.owners = w.owners.with(things{
		"history.id": conversation, "conversations.id": conversation, "cards.id": card, "path": worktree, "target": "phone",
	})
}
