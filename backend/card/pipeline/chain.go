package pipeline

import (
	"cmp"
	"encoding/json"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/config"
	"belay/backend/fault"
)

const maxLinks = 32

// Link is one entry of a chain. Whether its login and its mode exist is for the caller to find out.
type Link = wire.PipelineLink

// ParseChain reads a comma list of LOGIN[/MODEL], or a JSON array of those and of objects. Empty text is no chain.
func ParseChain(text string) ([]Link, error) {
	if text = trim(text); len(text) > maxSize {
		return nil, fault.New(fault.Usage, "a chain may be at most %d KiB", maxSize>>10)
	}
	var entries []json.RawMessage
	if strings.HasPrefix(text, "{") {
		text = "[" + text + "]"
	}
	if strings.HasPrefix(text, "[") {
		if err := decode(text, &entries); err != nil {
			return nil, fault.New(fault.Usage, "the chain: %w", err)
		}
	} else {
		for _, entry := range items(text) {
			quoted, _ := json.Marshal(entry) // A string always encodes.
			entries = append(entries, quoted)
		}
	}
	if len(entries) > maxLinks {
		return nil, fault.New(fault.Usage, "a chain has at most %d entries, not %d", maxLinks, len(entries))
	}
	var chain []Link
	for i, entry := range entries {
		link, err := parseLink(entry)
		if err != nil {
			return nil, fault.New(fault.Usage, "entry %d of the chain: %w", i+1, err)
		}
		chain = append(chain, link)
	}
	return chain, nil
}

func parseLink(entry json.RawMessage) (Link, error) {
	var written struct {
		Link
		Turns json.Number `json:"max_turns"`
		// These are Leg's spellings. It has a fakeMode for its own tests.
		Adapter  string      `json:"adapter"`
		LegTurns json.Number `json:"maxTurns"`
		FakeMode string      `json:"fakeMode"`
	}
	if json.Unmarshal(entry, &written.Login) != nil {
		if err := decode(string(entry), &written); err != nil {
			return Link{}, err
		}
	}
	link := written.Link
	rung, err := config.ParseRung(cmp.Or(link.Login, written.Adapter))
	if err != nil {
		return link, err
	} else if rung.Login == "" {
		return link, fault.New(fault.Usage, "it names no login; write one such as claude or codex:work")
	}
	link.Login, link.Model, link.Mode = rung.Login, cmp.Or(strings.TrimSpace(link.Model), rung.Model), strings.TrimSpace(link.Mode)
	link.Below, link.WalledOnly = cmp.Or(link.Below, rung.Below), link.WalledOnly || rung.WalledOnly
	if link.Below < 0 || link.Below > 100 {
		return link, fault.New(fault.Usage, "below must be from 1 to 100, not %d", link.Below)
	}
	if turns := cmp.Or(written.Turns, written.LegTurns); turns != "" {
		if json.Unmarshal([]byte(turns), &link.MaxTurns) != nil || link.MaxTurns < 1 {
			return link, fault.New(fault.Usage, "max_turns must be a whole number above 0, not %s", turns)
		}
	}
	// A model's name may hold an @, which would read as a condition.
	_, err = config.ParseRung("/" + strings.ReplaceAll(link.Model, "@", "."))
	return link, err
}
