//go:build linux

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"belay/fixtures/modelmock"
)

var (
	framedNote = regexp.MustCompile(`\[Belay message \d+ from the owner to \S+\]\s+(note-\d+)`)
	quotedNote = regexp.MustCompile(`(note-\d+):`)
	cardTask   = regexp.MustCompile(`Write (card-\d+\.txt)`)
	worktreeOf = regexp.MustCompile(`/worktrees/([\w-]+)`)
)

// jobRequest in a message makes the model leave a process running in the background.
const jobRequest = "Start the server."

// model stands before the mock: it notes what each request holds, chooses the reply, and can drop connections.
type model struct {
	mock *modelmock.Mock
	url  string

	mu       sync.Mutex
	requests int
	// walled has the reset of each login that is at a wall.
	walled map[string]time.Time
	// toDrop is how many requests are still to be cut off.
	toDrop int
	heard  heard
}

// heard holds the places in which each text was heard. A place is the conversation up to that text, so a text that
// comes again as history is heard once, and one that is typed again is heard twice.
type heard struct {
	// notes are by their name, and openings, the prompts that begin a leg, by their agent's.
	notes, openings map[string]map[place]bool
	// quoted are the notes that a bundle's prompt passed on.
	quoted map[string]bool
}

type place [sha256.Size]byte

func newHeard() heard {
	return heard{notes: map[string]map[place]bool{}, openings: map[string]map[place]bool{}, quoted: map[string]bool{}}
}

// prompt is what a person or Belay said, or the result of a tool, with which a message can arrive too.
type prompt struct {
	text   string
	result bool
}

func promptsOf(request gjson.Result) (prompts []prompt) {
	for _, item := range request.Get("input").Array() {
		if item.Get("role").Str == "user" {
			prompts = append(prompts, prompt{text: strings.TrimSpace(item.Get("content.0.text").Str)})
		} else if item.Get("type").Str == "function_call_output" {
			prompts = append(prompts, prompt{item.Get("output").Str, true})
		}
	}
	return prompts
}

func (h heard) record(agent string, prompts []prompt) {
	add := func(to map[string]map[place]bool, key string, at place) {
		if to[key] == nil {
			to[key] = map[place]bool{}
		}
		to[key][at] = true
	}
	var at place
	for _, prompt := range prompts {
		at = sha256.Sum256(append(at[:], prompt.text...))
		for _, note := range framedNote.FindAllStringSubmatch(prompt.text, -1) {
			at = sha256.Sum256(at[:])
			add(h.notes, note[1], at)
		}
		if !prompt.result && !strings.HasPrefix(prompt.text, "[Belay message ") {
			add(h.openings, agent, at)
			for _, note := range quotedNote.FindAllStringSubmatch(prompt.text, -1) {
				h.quoted[note[1]] = true
			}
		}
	}
}

func startModel() (*model, error) {
	mock, err := modelmock.Start()
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	m := &model{mock: mock, url: "http://" + listener.Addr().String(), walled: map[string]time.Time{}, heard: newHeard()}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /{login}/v1/responses", m.serve)
	go func() { _ = (&http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}).Serve(listener) }() // It ends with the process.
	return m, nil
}

func (m *model) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // Its client was killed.
	}
	account, drop := m.prepare(r.PathValue("login"), gjson.ParseBytes(body))
	if drop {
		panic(http.ErrAbortHandler)
	}
	target, _ := url.Parse(m.mock.URL(account) + "/v1/responses")
	r.Body = io.NopCloser(bytes.NewReader(body))
	proxy := httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) { p.Out.URL = target }, ErrorLog: log.New(io.Discard, "", 0)}
	proxy.ServeHTTP(w, r)
}

// prepare gives a request an account of the mock to itself.
func (m *model) prepare(login string, body gjson.Result) (account string, drop bool) {
	prompts := promptsOf(body)
	m.mu.Lock()
	defer m.mu.Unlock()
	if folder := worktreeOf.FindStringSubmatch(body.Get("input.0").Raw); folder != nil {
		m.heard.record(folder[1], prompts)
	}
	if m.toDrop > 0 {
		m.toDrop--
		return "", true
	}
	m.requests++
	account = fmt.Sprint("request-", m.requests)
	state := reply(prompts)
	if reset := m.walled[login]; !reset.IsZero() {
		state = modelmock.State{Mode: modelmock.Wall, ResetAt: reset.Unix()}
	}
	m.mock.Set(account, state)
	return account, false
}

// reply takes its time, so that faults fall in mid-turn too.
func reply(prompts []prompt) modelmock.State {
	state := modelmock.State{Text: "That is done now.", DelayMS: 300}
	if len(prompts) == 0 || prompts[len(prompts)-1].result {
		return state
	}
	for _, each := range prompts {
		if file := cardTask.FindStringSubmatch(each.text); file != nil {
			state.Tool = &modelmock.Tool{Name: "write", Input: map[string]any{"path": file[1], "content": contentOf(file[1])}}
			return state
		}
	}
	if last := prompts[len(prompts)-1].text; framedNote.MatchString(last) && strings.Contains(last, jobRequest) {
		state.Tool = &modelmock.Tool{Name: "bash", Input: map[string]any{"command": "setsid sleep 86400 >/dev/null 2>&1 &"}}
	}
	return state
}

// setWall lifts the wall if its reset is zero.
func (m *model) setWall(login string, reset time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.walled[login] = reset
}

// drop cuts off the next requests, and reports how many of those asked for earlier have yet to come.
func (m *model) drop(more int) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.toDrop += more
	return m.toDrop
}

func (m *model) hasHeard(note string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.heard.notes[note]) > 0
}
