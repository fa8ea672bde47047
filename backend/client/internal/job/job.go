// Package job holds what the headless runs of all clients have in common.
package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
	"belay/backend/fault"
	"belay/backend/foreign"
)

// Mode is a permission mode in a client's own word, and what it amounts to.
type Mode struct {
	Name  string
	Level client.Level
}

// Modes begin with the default.
type Modes []Mode

// Names implements client.Headless.Modes.
func (m Modes) Names() (names []string) {
	for _, mode := range m {
		names = append(names, mode.Name)
	}
	return names
}

// Choose checks a request and finds its mode. A level gets the first of the freest modes that are no freer than it.
func (m Modes) Choose(c client.Client, request client.JobRequest) (Mode, error) {
	if err := client.RefuseBypass(append([]string{request.Mode}, request.Args...)); err != nil {
		return Mode{}, err
	}
	if name := strings.TrimSpace(request.Mode); name != "" {
		if i := slices.IndexFunc(m, func(mode Mode) bool { return strings.EqualFold(mode.Name, name) }); i >= 0 {
			return m[i], nil
		}
		return Mode{}, fault.New(fault.Usage, "%s has no mode %q: choose one of %s", c.Title(), name, strings.Join(m.Names(), ", "))
	}
	levels := []client.Level{client.LevelReadOnly, client.LevelAsk, client.LevelEdit, client.LevelAuto}
	rank := slices.Index(levels, cmp.Or(request.Level, m[0].Level))
	if rank < 0 {
		return Mode{}, fault.New(fault.Usage, "there is no level %q: choose read-only, ask, edit or auto", request.Level)
	}
	for ; rank >= 0; rank-- {
		if i := slices.IndexFunc(m, func(mode Mode) bool { return mode.Level == levels[rank] }); i >= 0 {
			return m[i], nil
		}
	}
	return Mode{}, fault.New(fault.Refused, "%s cannot keep to the level %s when headless: choose another client", c.Title(), request.Level)
}

// Event is a line of output as a JSON object, and is empty for any other line.
func Event(line []byte) gjson.Result {
	text := strings.TrimSpace(strings.TrimPrefix(string(line), "\ufeff"))
	if !strings.HasPrefix(text, "{") || !foreign.Valid(text) {
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

// Flush ends a reply whose chunks have gathered in the memo. A log gets it whole, or half a secret would get past the scrubber.
func Flush(result *client.Result) []client.Turn {
	turns := shelf.Say("assistant", result.Memo)
	if result.Memo = ""; turns != nil {
		result.Message = turns[0].Text
	}
	return turns
}

// Fail ends a result on a failure.
func Fail(result *client.Result, failure client.Failure) {
	result.Finished, result.Failure = false, &failure
}

// Conclude turns to standard error where the envelope has not explained a run. A run that finished may have logged
// errors from which it recovered.
func Conclude(c client.ErrorClassifier, result *client.Result, exitCode int, stderr string, now time.Time) {
	if result.Budget || result.Finished && exitCode == 0 || result.Failure != nil && result.Failure.Class != client.ClassOther {
		return
	}
	switch failure := c.ClassifyError(stderr, now); {
	case failure.Class != client.ClassOther && failure.Class != client.ClassWarning:
		Fail(result, failure)
	case result.Failure == nil && exitCode != 0:
		Fail(result, client.Failure{Class: client.ClassOther, Text: cmp.Or(failure.Text, fmt.Sprintf("exit code %d", exitCode))})
	}
}
