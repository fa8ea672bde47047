package pi

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
	"belay/backend/files"
	"belay/backend/foreign"
)

// ReadRecord implements client.TranscriptReader. A recorded error may yet be retried, so only the extension reports one.
func (Client) ReadRecord(line []byte, _ *time.Location) (time.Time, []client.Fact) {
	if !foreign.ValidBytes(line) {
		return time.Time{}, nil
	}
	record := gjson.ParseBytes(line)
	at := foreign.Time(record.Get("timestamp"))
	if answered(record.Get("message")) {
		return at, []client.Fact{client.Replied{}}
	}
	return at, nil
}

func answered(message gjson.Result) bool {
	return message.Get("role").Str == "assistant" && !slices.Contains([]string{"error", "aborted"}, message.Get("stopReason").Str)
}

// Digest implements client.TranscriptReader. A session is a tree, and the conversation is the way to its last record.
func (Client) Digest(_ client.Login, conversation client.ConversationSeen) (client.Digest, error) {
	branch, err := currentBranch(conversation.Transcript)
	var d digest.Builder
	if err == nil {
		_, err = files.Lines(conversation.Transcript, 0, func(line []byte) {
			if branch[gjson.GetBytes(line, "id").Str] && foreign.ValidBytes(line) {
				readMessage(&d, gjson.GetBytes(line, "message"))
			}
		})
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return client.Digest{}, fmt.Errorf("read Pi's transcript: %w", err)
	}
	return d.Digest(), nil
}

func currentBranch(transcript string) (map[string]bool, error) {
	parents, leaf := map[string]string{}, ""
	_, err := files.Lines(transcript, 0, func(line []byte) {
		if id := gjson.GetBytes(line, "id").Str; id != "" && foreign.ValidBytes(line) {
			parents[id], leaf = gjson.GetBytes(line, "parentId").Str, id
		}
	})
	branch := map[string]bool{}
	for id := leaf; id != "" && !branch[id]; id = parents[id] {
		branch[id] = true
	}
	return branch, err
}

func readMessage(d *digest.Builder, message gjson.Result) {
	content := message.Get("content")
	switch message.Get("role").Str {
	case "user":
		d.Prompt(ownWords(textOf(content)))
	case "bashExecution":
		if !message.Get("excludeFromContext").Bool() {
			d.Say("user", "!"+message.Get("command").Str)
		}
	case "assistant":
		d.Reply(textOf(content))
		if answered(message) {
			for _, call := range content.Get(`#(type=="toolCall")#`).Array() {
				d.Call(call.Get("id").Str, toolLine(call.Get("name").Str, call.Get("arguments")))
			}
		}
	case "toolResult":
		d.Tools.Take(message.Get("toolCallId").Str)
	}
}

func textOf(content gjson.Result) string {
	var text strings.Builder
	text.WriteString(content.Str)
	for _, part := range content.Get(`#(type=="text")#.text`).Array() {
		text.WriteString(part.Str)
	}
	return text.String()
}

// ownWords gives back the /skill command that Pi has replaced by the skill's text.
func ownWords(prompt string) string {
	rest, isSkill := strings.CutPrefix(prompt, `<skill name="`)
	name, _, _ := strings.Cut(rest, `"`)
	if _, words, closed := strings.Cut(rest, "\n</skill>"); isSkill && closed {
		prompt = "/skill:" + name + " " + strings.TrimSpace(words)
	}
	return strings.TrimSpace(prompt)
}
