package wire

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"belay/backend/fault"
)

// sentences says what each kind of attention item means. AGENT stands for the agent's name.
// A kind that is missing here has a general sentence, and cannot be named in a filter.
var sentences = map[string]string{
	"backup":          "The database is not being backed up",
	"card-failed":     "A card failed",
	"card-review":     "A card waits for approval",
	"card-stuck":      "A card needs you",
	"conflict":        "AGENT conflicts with other work",
	"cron":            "A cron task is not working",
	"database":        "The database needs you",
	"disk":            "Belay's disk has filled up",
	"error":           "AGENT stopped on an error",
	"failing":         "Part of Belay keeps failing",
	"hand-back":       "AGENT can go back to its earlier login",
	"handoff":         "AGENT was handed off",
	"handoff-failed":  "AGENT was not handed off",
	"handoff-request": "Someone asks for AGENT to be handed off",
	"harness":         "The harness needs you",
	"harness-blocked": "The strict harness stopped AGENT",
	"held":            "A message for AGENT is held",
	"history":         "Conversations are not being archived",
	"land-bounced":    "A landing bounced",
	"land-warning":    "A landing needs you",
	"lost":            "AGENT was lost",
	"mail-limit":      "AGENT is sending too many messages",
	"memory":          "A room's shared memory needs you",
	"message":         "A message may not have reached AGENT",
	"mirror":          "The card mirror is failing",
	"needs-input":     "AGENT needs input",
	"notify":          "Another target is not getting its notifications",
	"owner-request":   "AGENT has a request for you",
	"rebuilt":         "A damaged index was rebuilt",
	"reset":           "The reset of AGENT failed",
	"setup":           "The worktree of AGENT is not ready",
	"share":           "The shared board needs you",
	"usage":           "A login is near its limit",
	"wall":            "AGENT hit a wall, and waits",
	"wall-over":       "A limit has reset, and AGENT waits for you",
}

// Kinds lists the kinds of attention item, by name.
func Kinds() []string { return slices.Sorted(maps.Keys(sentences)) }

// Sentence tells of an item in Belay's own words.
func Sentence(kind, agent string) string {
	return strings.Replace(cmp.Or(sentences[kind], "Something needs you"), "AGENT", agent, 1)
}

// ParseKinds reads kinds as a person typed them.
func ParseKinds(given []string) ([]string, error) {
	kinds := []string{}
	for _, kind := range given {
		if kind = strings.ToLower(strings.TrimSpace(kind)); sentences[kind] == "" {
			return nil, fault.New(fault.Usage, "%.24q is not a kind of attention; choose from %s", kind, strings.Join(Kinds(), ", "))
		} else if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil
}

// places has the view in which a kind is dealt with, where that is not its card's or its agent's.
var places = map[string]string{
	"cron": "/cron", "harness": "/settings#harness", "memory": "/memory", "message": "/inbox", "mirror": "/cards",
	"notify": "/settings", "owner-request": "/team", "share": "/settings", "usage": "/usage",
}

// Path is the board's path for an item.
func (a Attention) Path() string {
	switch {
	case a.Card != nil:
		return fmt.Sprint("/cards/", *a.Card)
	case places[a.Kind] != "":
		return places[a.Kind]
	case a.Agent == nil:
		return "/"
	}
	return "/agents/" + url.PathEscape(*a.Agent)
}
