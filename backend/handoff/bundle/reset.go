package bundle

import (
	"fmt"
	"strings"

	"belay/backend/plain"
)

// Stamp is the first line of a saved state, which shows that it was written for this reset.
func Stamp(nonce string) string { return "<!-- belay-reset: " + nonce + " -->" }

// SaveRequest asks an agent to write down all that its fresh conversation will need.
func SaveRequest(path, nonce string, minBytes int) string {
	return fmt.Sprintf("This conversation is about to be cleared. First write your complete working state to this file:\n%s\n"+
		"Its first line must be exactly:\n%s\n"+
		"Then give the mission, the results that you have verified, unfinished work, open questions, standing orders and the "+
		"next action, in at least %d bytes. Whatever you leave out is forgotten. Do nothing else, and then end your turn.",
		path, Stamp(nonce), minBytes)
}

// Reorientation is the first prompt of the fresh conversation, of at most limit bytes. The briefing has it all.
func (c Contents) Reorientation(statePath, briefingPath, note string, limit int) string {
	var body page
	body.quoted("The user's task, in their own words:", c.Task)
	body.instructions("Their later instructions, oldest first:", c)
	body.quoted("A note that is newer than your saved state:", note)
	start := takeoverStart + "your conversation was cleared to give you a fresh context. You are in the same folder.\n"
	end := fmt.Sprintf("\nFirst read %s, the working state that you saved, and %s. Then carry on with the next action.", statePath, briefingPath)
	return start + plain.Clip(body.String(), limit-len(start)-len(end)) + end
}

// Briefing is the file that the re-orientation points to.
func (c Contents) Briefing(note string) string {
	var p page
	p.quoted("## A note that is newer than the saved state", note)
	return strings.Replace(c.Markdown(), "# Hand-off from", "# Briefing for a fresh conversation of", 1) + p.String()
}

// WithInstruction adds words of the person's that were not a prompt.
func (c Contents) WithInstruction(text string, scrub Scrub) Contents {
	if text != "" {
		c.addInstructions([]string{text}, scrub)
	}
	return c
}
