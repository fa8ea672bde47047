package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"belay/backend/api/wire"
)

// A longer menu would not fit on a laptop's screen.
const maxRowsPerList = 10

type action int

const (
	noAction action = iota // the row is greyed out
	dismiss
	openBoard
	handBack
	quitTray
)

// row is one line of the menu. The zero row is a separator.
type row struct {
	label  string
	action action
	agent  string
	login  string // to hand back to
}

// rows is the whole menu, from the top.
func rows(s state, failure string, now time.Time) []row {
	var menu []row
	if failure != "" {
		menu = append(menu, row{label: failure, action: dismiss}, row{})
	}
	quit := row{label: "Quit", action: quitTray}
	switch {
	case s.down():
		return append(menu, row{label: "The daemon is not running; start it with belay up"}, row{}, quit)
	case s.err != nil:
		return append(menu, row{label: "The daemon does not answer: " + s.err.Error()}, row{}, quit)
	}

	var items, agents []row
	for _, item := range slices.Backward(s.attention) {
		items = append(items, itemRow(item, now))
	}
	for _, agent := range s.agents {
		if held := heldLabel(s.messages, agent.Name); agent.Live() || held != "" {
			agents = append(agents, row{label: agentLabel(agent) + held, action: openBoard, agent: agent.Name})
		}
	}
	return slices.Concat(menu, list(items, "Nothing needs you"), list(agents, "No agents are running"),
		[]row{{label: "Open board", action: openBoard}, quit})
}

func list(entries []row, whenEmpty string) []row {
	if len(entries) == 0 {
		entries = []row{{label: whenEmpty}}
	} else if more := len(entries) - maxRowsPerList; more > 0 {
		entries = append(entries[:maxRowsPerList], row{label: fmt.Sprintf("%d more on the board", more), action: openBoard})
	}
	return append(entries, row{})
}

func agentLabel(agent wire.Agent) string {
	if agent.Login == nil {
		return agent.Name + " · " + agent.State
	}
	return agent.Name + " · " + *agent.Login + " · " + agent.State
}

// heldLabel counts an agent's held messages, and gives the first reason, which the rest wait behind.
func heldLabel(messages []wire.Message, agent string) string {
	count, reason := 0, ""
	for _, m := range messages {
		if m.To == agent && m.Status == "held" {
			count, reason = count+1, cmp.Or(reason, wire.Or(m.Detail, ""))
		}
	}
	if count == 0 {
		return ""
	}
	return strings.TrimSuffix(fmt.Sprintf(" · %d held: %s", count, reason), ": ")
}

func itemRow(item wire.Attention, now time.Time) row {
	r := row{label: item.Title, action: openBoard, agent: wire.Or(item.Agent, "")}
	if item.Kind == "hand-back" && item.Login != nil {
		r.label, r.action, r.login = item.Title+" · click to go back", handBack, *item.Login
	} else if item.Until != nil {
		r.label += " · " + countdown(*item.Until, now)
	}
	return r
}
