package e2e

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/api/wire"
)

// probes are keyed by the rows of docs/limits.md.
func (l limited) probes() map[string]limitProbe {
	all := map[string]limitProbe{}
	for _, some := range []map[string]limitProbe{l.agentProbes(), l.mailProbes(), l.teamProbes(), l.memoryProbes(), l.cardProbes(), l.apiProbes()} {
		maps.Copy(all, some)
	}
	return all
}

func (l limited) agentProbes() map[string]limitProbe {
	run := func(flag, value string) error { return l.belay("run", "--detach", flag, value, "--", "true") }
	spec := func(name string) string { return `{"name":"` + name + `","bin":"true","stdin":"pipe","args":[]}` }
	add := func(spec string) error { return l.piped(spec, "client", "add", "-") }
	return map[string]limitProbe{
		"An agent's name":     func(n int) error { return run("--name", word(n)) },
		"A terminal's width":  func(n int) error { return run("--size", fmt.Sprintf("%dx2", n)) },
		"A terminal's height": func(n int) error { return run("--size", fmt.Sprintf("2x%d", n)) },
		"A login's name":      func(n int) error { return l.belay("login", "add", "pi", word(n), "--json") },
		"A prompt given at the start": func(n int) error {
			return l.api("POST", "/agents", encode(wire.NewAgent{Dir: l.Repo, Env: l.Env.With("BELAY_PI_BIN=true"), Client: "pi", Prompt: prose(n)}))
		},
		"A capture for `explain screen`": func(n int) error { // Of what a screen can skip at once.
			return l.piped("\x1b_"+word(n-2), "explain", "screen", "--client", "claude", "-")
		},
		"A text for `explain wall`": func(n int) error { return l.piped(word(n), "explain", "wall", "--client", "claude") },
		"A custom client's name":    func(n int) error { return add(spec(word(n))) },
		"A custom client's spec":    func(n int) error { return add(padded(spec("mine"), n)) },
		"A settings file": func(n int) error {
			defer os.Remove(l.State.Settings())
			l.Write(l.State.Settings(), padded("", n))
			return l.belay("config", "get", "order")
		},
	}
}

func (l limited) mailProbes() map[string]limitProbe {
	task := func(more string, size int) error {
		text := "name: check\nschedule: '@daily'\ncommand: 'true'\nmessage: Done\ntarget: shop\n" + more + "\n"
		l.Write(".belay/cron/check.yaml", strings.Repeat("\n", max(size-len(text), 0))+text)
		if problem := gjson.Get(l.Run("cron", "list", "--json"), "0.error").Str; problem != "" {
			return errors.New(problem)
		}
		return nil
	}
	notify := func(name, command string) error {
		defer l.Try("notify", "rm", name)
		return l.belay("notify", "add", name, "--command", command)
	}
	return map[string]limitProbe{
		"A message":                             func(n int) error { return l.piped(prose(n), "send", "shop") },
		"A message's delay":                     func(n int) error { return l.belay("send", "shop", "Later", "--delay", fmt.Sprint(n)) },
		"A cron task's file":                    func(n int) error { return task("", n) },
		"A cron task's timeout":                 func(n int) error { return task(fmt.Sprint("timeout: ", n), 0) },
		"A cron task's condition":               func(n int) error { return task("condition: "+word(n), 0) },
		"A target's name":                       func(n int) error { return notify(word(n), "true") },
		"A target's URL, token or command line": func(n int) error { return notify("long", "true "+word(n-5)) },
		"Webhooks and commands":                 oneMore(func(i int) error { return l.belay("notify", "add", fmt.Sprint("t", i), "--command", "true") }),
	}
}

func (l limited) teamProbes() map[string]limitProbe {
	send := func(own fields) error { return l.tool("send_message", letter(own)) }
	upload := func(name, data string) (string, error) {
		about, err := l.call("upload_attachment", fields{"name": name, "data": []byte(data)})
		return gjson.Get(about, "id").Str, err
	}
	daily := func(times ...string) (string, error) {
		return l.call("schedule_message", letter(fields{"repeat": fields{"time_zone": "UTC", "times": times}}))
	}
	withdrawn := func(made string, err error) error { // So that it does not count towards another limit.
		if err == nil {
			l.Must(l.tool("cancel_scheduled", fields{"id": gjson.Get(made, "*.id").Str}))
		}
		return err
	}
	inDays := func(days int) fields {
		return fields{"deliver_at": time.Now().UTC().AddDate(0, 0, days).Format(time.RFC3339)}
	}
	return map[string]limitProbe{
		"A room's name":            func(n int) error { return l.belay("room", "create", word(n)) },
		"A member's role":          func(n int) error { return l.belay("team", "set", "bob", "--role", prose(n)) },
		"A team message's content": func(n int) error { return send(fields{"content": prose(n)}) },
		"Its `client_request_id`":  func(n int) error { return send(fields{"client_request_id": word(n)}) },
		"Its `files`":              func(n int) error { return send(fields{"files": numbered("f%d", n)}) },
		"Its `options`":            func(n int) error { return send(fields{"options": numbered("o%d", n)}) },
		"Its `evidence`":           func(n int) error { return send(fields{"evidence": prose(n)}) },
		"Its `recommendation`":     func(n int) error { return send(fields{"recommendation": prose(n)}) },
		"Its other fields together": func(n int) error {
			own := wire.LetterFields{Files: slices.Repeat([]string{word(200)}, 35), Recommendation: "x"}
			return send(fields{"files": own.Files, "recommendation": word(1 + n - len(encode(own)))})
		},
		"Members that a room message names": func(n int) error {
			names := numbered(fmt.Sprint("m", n, "-%d"), n)
			for _, name := range names {
				l.Must(l.api("POST", "/team/members", encode(fields{"name": name})))
			}
			l.Run(append([]string{"room", "add", "crew"}, names...)...)
			return l.tool("send_room_message", letter(fields{"room": "crew", "to": names}))
		},
		"Messages read or acknowledged in one call": func(n int) error { return l.tool("get_messages", fields{"limit": n}) },
		"How far ahead a message is timed":          func(n int) error { return withdrawn(l.call("send_message", letter(inDays(n)))) },
		"Timed messages of one agent":               oneMore(func(int) error { return send(inDays(1)) }),
		"Daily schedules of one agent":              oneMore(func(int) error { return errorOnly(daily(hourFarFromNow())) }),
		"A schedule's times":                        func(n int) error { return withdrawn(daily(numbered(hourFarFromNow()[:3]+"%02d", n)...)) },
		"A checkpoint": func(n int) error {
			return l.tool("save_checkpoint", fields{"expected_revision": 0, "content": prose(n)})
		},
		"One member's requests to the owner": func(n int) error { return l.tool("set_owner_requests", fields{"count": n, "text": "Keys"}) },
		"The text that lists those requests": func(n int) error { return l.tool("set_owner_requests", fields{"count": 1, "text": prose(n)}) },
		"An attached text":                   func(n int) error { return errorOnly(upload("a.txt", prose(n))) },
		"An attached image":                  func(n int) error { return errorOnly(upload("a.gif", "GIF89a"+word(n-6))) },
		"Attachments of one message": func(n int) error {
			ids := numbered("%d.txt", n)
			for i, name := range ids {
				ids[i], _ = upload(name, name)
			}
			return send(fields{"attachments": ids})
		},
		"A part of an attachment, read in one call": func(n int) error {
			id, _ := upload("part.txt", "Short")
			return l.tool("get_attachment", fields{"id": id, "max_chars": n})
		},
	}
}

func errorOnly(_ string, err error) error { return err }

func hourFarFromNow() string { return time.Now().UTC().Add(12 * time.Hour).Format("15:00") }

func (l limited) memoryProbes() map[string]limitProbe {
	remember := func(text, evidence string) error {
		return l.tool("remember", fields{"kind": "fix", "text": text, "evidence": evidence})
	}
	apply := func(input string) error { return l.piped(input, "memory", "apply", "--room", "crew") }
	add := func(op wire.MemoryOperation) error {
		op.Op, op.Evidence = "add", "cart.js:1"
		return apply(encode([]wire.MemoryOperation{op}))
	}
	text := func(kind string) limitProbe {
		return func(n int) error { return add(wire.MemoryOperation{Kind: kind, Title: "A " + kind, Text: prose(n)}) }
	}
	return map[string]limitProbe{
		"A fragment's text":     func(n int) error { return remember(prose(n), "cart.js:1") },
		"A fragment's evidence": func(n int) error { return remember("Clear the cache", prose(n)) },
		"An entry's title":      func(n int) error { return add(wire.MemoryOperation{Kind: wire.Fix, Title: prose(n), Text: "Do"}) },
		"A gotcha's text":       text(wire.Gotcha),
		"A fix's text":          text(wire.Fix),
		"A procedure's text":    text(wire.Procedure),
		"An entry's keywords": func(n int) error {
			return add(wire.MemoryOperation{Kind: wire.Fix, Title: "Keywords", Text: "Do", Keywords: numbered("k%d", n)})
		},
		"The input of `memory apply`": func(n int) error {
			return apply(padded(`[{"op":"add","kind":"fix","title":"Padded","text":"Do","evidence":"cart.js:1"}]`, n))
		},
		"Entries recalled by id": func(n int) error {
			return l.tool("recall", fields{"ids": slices.Repeat([]int{1}, n)})
		},
	}
}

func (l limited) cardProbes() map[string]limitProbe {
	add := func(args ...string) error {
		return l.belay(append([]string{"card", "add", "--task", "Add a checkout", "--chain", "pi"}, args...)...)
	}
	list := func(format string, n int) string { return strings.Join(numbered(format, n), ",") }
	return map[string]limitProbe{
		"A card's task": func(n int) error {
			return l.piped(strings.Repeat("漢", n), "card", "add", "--chain", "pi", "--file", "-")
		},
		"A card's title":                func(n int) error { return add("--title", prose(n)) },
		"A card's test command":         func(n int) error { return add("--test", word(n)) },
		"A card's priority, up or down": func(n int) error { return add("--priority", fmt.Sprint(n)) },
		"A model's name":                func(n int) error { return l.belay("card", "add", "--task", "Add a checkout", "--chain", "pi/"+word(n)) },
		"A card's leases":               func(n int) error { return add("--lease", list("f%d", n)) },
		"One lease":                     func(n int) error { return add("--lease", word(n)) },
		"A chain's entries": func(n int) error {
			return l.belay("card", "add", "--task", "Add a checkout", "--chain", list("pi/m%d", n))
		},
		"A pipeline's stations": func(n int) error { return add("--pipeline", list("s%d:agent", n)) },
		"A station's name":      func(n int) error { return add("--pipeline", word(n)+":agent") },
		"A prompt template":     func(n int) error { return l.piped(prose(n), "card", "prompt", "mine", "--file", "-") },
		"A pipeline's file": func(n int) error {
			l.Write(filepath.Join(l.Home, "mine.json"), padded(`["build"]`, n))
			return add("--pipeline", filepath.Join(l.Home, "mine.json"))
		},
	}
}

func (l limited) apiProbes() map[string]limitProbe {
	return map[string]limitProbe{
		"A request's body": func(n int) error { return l.api("POST", "/messages", padded(`{"to":"shop","text":"Hi"}`, n)) },
		"The body of an MCP or team call": func(n int) error {
			return errorOnly(l.request(l.ada, "POST", "/team/call/list_rooms", padded("{}", n)))
		},
		"A message to `belay mcp` on standard input": func(n int) error {
			return l.piped(padded(`{"jsonrpc":"2.0","method":"notifications/initialized"}`, n), "mcp", "--config", l.adasFile)
		},
		"Events in one answer":                   func(n int) error { return l.api("GET", fmt.Sprint("/events?limit=", n), "") },
		"Actions in one page of the audit trail": func(n int) error { return l.api("GET", fmt.Sprint("/audit?limit=", n), "") },
		"Parts in a page of the reader":          func(n int) error { return l.api("GET", fmt.Sprint("/agents/shop/thread?limit=", n), "") },
		"A search of history":                    func(n int) error { return l.belay("history", "--search", word(n)) },
		"A person's name":                        func(n int) error { return l.belay("share", "add", word(n)) },
	}
}
