// Package schedule runs the cron tasks of trusted repositories, and posts their results to the mailbox.
package schedule

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/robfig/cron/v3"
	"go.yaml.in/yaml/v3"

	"belay/backend/clock"
	"belay/backend/files"
	"belay/backend/plain"
)

const (
	maxFileSize = 256 << 10
	maxTimeout  = 3600
	atStartup   = "@startup"
)

// task is one file. If Problem is set it cannot run, and only Repo, File and Name can be relied on.
type task struct {
	Repo, File                                    string
	Name, Schedule, Command, Message, Target, Cwd string
	Timeout                                       time.Duration
	Enabled                                       bool
	Problem                                       string

	changed time.Time
	// when is nil for a task that runs as the daemon starts.
	when      cron.Schedule
	condition *goja.Program
}

func folderOf(repo string) string { return filepath.Join(repo, ".belay", "cron") }

// tasksOf reads a repository's tasks. A broken file is a task with a Problem, and stops no other.
func tasksOf(repo string) (tasks []task) {
	entries, _ := os.ReadDir(folderOf(repo)) // Most repositories have no such folder.
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		if !slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(extension)) || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		t := task{Repo: repo, File: ".belay/cron/" + entry.Name(), Timeout: 30 * time.Second, Enabled: true}
		line, err := t.read(filepath.Join(folderOf(repo), entry.Name()))
		if twin := slices.IndexFunc(tasks, func(other task) bool { return strings.EqualFold(other.Name, t.Name) }); err == nil && twin >= 0 {
			line, err = 1, fmt.Errorf("the name %q is taken by %s", t.Name, tasks[twin].File)
		}
		if err != nil {
			t.Problem = plain.Line(fmt.Sprintf("%s:%d: %v", t.File, line, err), 500)
		}
		if t.Name == "" {
			t.Name = strings.TrimSuffix(entry.Name(), extension)
		}
		tasks = append(tasks, t)
	}
	return tasks
}

func (t *task) read(path string) (line int, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return 1, err
	} else if t.changed = info.ModTime(); !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return 1, fmt.Errorf("a task must be a plain file of at most %d KiB", maxFileSize>>10)
	}
	text, err := files.ReadText(path)
	if err != nil {
		return 1, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
		if _, unnumbered := fmt.Sscanf(message, "line %d:", &line); unnumbered == nil {
			_, message, _ = strings.Cut(message, ": ")
		}
		return line, errors.New(message + "; a value that starts with * or @, or holds \": \", needs quotes")
	} else if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return 1, errors.New("a task is a list of fields, such as `name: Health check`")
	}
	var seen []string
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		key := strings.ToLower(pair[0].Value)
		if slices.Contains(seen, key) {
			return pair[0].Line, fmt.Errorf("%s is given twice", key)
		} else if err := t.set(key, pair[1]); err != nil {
			return pair[0].Line, err
		}
		seen = append(seen, key)
	}
	for _, required := range [][2]string{{"name", t.Name}, {"schedule", t.Schedule}, {"command", t.Command}, {"message", t.Message}, {"target", t.Target}} {
		if required[1] == "" {
			return 1, fmt.Errorf("the field %s is missing", required[0])
		}
	}
	return 0, nil
}

func (t *task) set(key string, node *yaml.Node) (err error) {
	var value string
	if node.Decode(&value) != nil {
		return fmt.Errorf("%s must be a single value; put it in quotes", key)
	}
	value = strings.TrimSpace(value)
	texts := map[string]*string{"command": &t.Command, "message": &t.Message, "target": &t.Target, "cwd": &t.Cwd}
	switch {
	case texts[key] != nil:
		*texts[key] = value
	case key == "name":
		t.Name = plain.Line(value, 80)
	case key == "schedule":
		t.Schedule = value
		t.when, err = parseSchedule(value)
	case key == "condition" && len(value) > maxCondition:
		err = fmt.Errorf("a condition is at most %d KiB; move the rest into the command", maxCondition>>10)
	case key == "condition" && value != "":
		if t.condition, err = compile(value); err != nil {
			err = fmt.Errorf("the condition is not JavaScript: %w", err)
		}
	case key == "timeout" && value != "":
		seconds, _ := strconv.Atoi(value)
		if t.Timeout = time.Duration(seconds) * time.Second; seconds < 1 || seconds > maxTimeout {
			err = fmt.Errorf("timeout must be a whole number of seconds from 1 to %d", maxTimeout)
		}
	case key == "enabled" && value != "":
		if node.Decode(&t.Enabled) != nil {
			err = errors.New("enabled must be true or false")
		}
	case !slices.Contains([]string{"condition", "timeout", "enabled"}, key):
		err = fmt.Errorf("there is no field %q; the fields are name, schedule, command, message, target, condition, timeout, cwd and enabled", key)
	}
	return err
}

func parseSchedule(text string) (cron.Schedule, error) {
	if text = strings.ToLower(text); text == atStartup {
		return nil, nil
	}
	if fields := strings.Fields(text); len(fields) == 5 { // Sunday is also 7, which the library does not know.
		days := strings.Split(fields[4], ",")
		for i, day := range days {
			if from, toSunday := strings.CutSuffix(day, "-7"); toSunday {
				days[i] = from + "-6,0"
			} else if day == "7" {
				days[i] = "0"
			}
		}
		text = strings.Join(append(fields[:4], strings.Join(days, ",")), " ")
	}
	when, err := cron.ParseStandard(text)
	if err != nil {
		return nil, fmt.Errorf("the schedule is not five cron fields, @hourly, @daily or @startup: %w", err)
	} else if when.Next(clock.Now()).IsZero() {
		return nil, errors.New("the schedule names a day that never comes")
	}
	return when, nil
}
