// Package exchange asks a client's program questions, in JSON lines on its standard input and output.
package exchange

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
)

// Question is the lines to send, and how to know their answer: the one whose field at IDPath is ID.
type Question struct{ Send, IDPath, ID string }

const (
	lineLimit = 16 << 20
	// grace is how long a program has to leave by itself once its input has ended.
	grace = 3 * time.Second
)

// Ask puts each question in turn and returns the answer to the last. The program has ended when it returns.
func Ask(ctx context.Context, login client.Login, args []string, questions ...Question) (gjson.Result, error) {
	running, end := context.WithCancel(ctx)
	defer end()
	command := login.Command(running, args...)
	// A launcher passes this signal on to the real program, which a kill would leave behind.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	var complaint bytes.Buffer
	output, written := io.Pipe()
	command.Stdout, command.Stderr = written, &complaint
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return gjson.Result{}, err
	}
	exited := make(chan error, 1)
	go func() {
		exited <- command.Wait()
		_ = written.Close()
	}()
	defer context.AfterFunc(running, func() { _ = input.Close() })()

	answer, err := converse(input, output, questions)
	_ = input.Close()
	defer time.AfterFunc(grace, end).Stop()
	_, _ = io.Copy(io.Discard, output)
	if exit := <-exited; err != nil {
		said := strings.TrimSpace(complaint.String())
		return answer, fmt.Errorf("%w %s", cmp.Or(ctx.Err(), exit, err), digest.Line(said[strings.LastIndexByte(said, '\n')+1:]))
	}
	return answer, nil
}

func converse(input io.Writer, output io.Reader, questions []Question) (answer gjson.Result, err error) {
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, lineLimit)
	for _, question := range questions {
		if _, err := io.WriteString(input, question.Send+"\n"); err != nil {
			return answer, err
		}
		for answer = (gjson.Result{}); answer.Get(question.IDPath).Str != question.ID; answer = gjson.Parse(lines.Text()) {
			if !lines.Scan() {
				return answer, cmp.Or(lines.Err(), errors.New("it ended with no answer"))
			}
		}
	}
	return answer, nil
}
