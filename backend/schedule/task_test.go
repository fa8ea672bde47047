package schedule

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/backend/agent"
	"belay/backend/attention"
	"belay/backend/event"
	"belay/backend/files"
	"belay/backend/store"
)

const good = "name: Health\nschedule: \"*/15 * * * *\"\ncommand: ./check\nmessage: \"Alert: ${output}\"\ntarget: shop\n"

func read(t *testing.T, text string) task {
	t.Helper()
	repo := t.TempDir()
	if err := files.Replace(filepath.Join(folderOf(repo), "A task.YML"), []byte(text)); err != nil {
		t.Fatal(err)
	}
	return tasksOf(repo)[0]
}

func TestATaskAsPeopleSaveIt(t *testing.T) {
	got := read(t, "\uFEFF# Mine\r\n\r\n"+strings.ReplaceAll(strings.Replace(good, "target", "Target", 1), "\n", "  \r\n")+"enabled: False\r\ncondition:\r\n")
	if got.Problem != "" || got.Name != "Health" || got.Target != "shop" || got.Message != "Alert: ${output}" || got.Enabled {
		t.Errorf("got %+v", got)
	}
}

func TestABrokenTaskNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(good, `"*/15 * * * *"`, "*/15 * * * *", 1): ":2: ",
		strings.Replace(good, "*/15", "61", 1):                     ":2: the schedule is not",
		strings.Replace(good, "*/15 * * *", "0 0 30 2", 1):         ":2: the schedule names a day that never comes",
		strings.Replace(good, "target: shop\n", "", 1):             "the field target is missing",
		good + "condition: exitCode !=":                            ":6: the condition is not JavaScript",
		good + "comand: x":                                         `:6: there is no field "comand"`,
		good + "Name: Other":                                       ":6: name is given twice",
		good + "cwd: [a, b]":                                       ":6: cwd must be a single value",
		"":                                                         ":1: a task is a list of fields",
		strings.Repeat("#", maxFileSize+1):                         "at most 256 KiB",
	} {
		if got := read(t, text).Problem; !strings.Contains(got, want) || !strings.HasPrefix(got, ".belay/cron/A task.YML:") {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

func TestAfterSleepAMissedTaskRunsOnce(t *testing.T) {
	ctx := t.Context()
	db, err := store.Open(ctx, filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	events, runs := event.New(db), 0
	s := New(&agent.Service{DB: db, Events: events, Attention: attention.List{DB: db, Events: events}}, nil, func(func(context.Context)) { runs++ })
	missed := read(t, strings.Replace(good, `"*/15 * * * *"`, `"@every 1h"`, 1))
	err = db.Write(ctx, func(tx *store.Tx) error {
		missed.remember(ctx, tx, `covered = ?`, store.At(time.Now().Add(-9*time.Hour)))
		return nil
	})
	for i := 0; err == nil && i < 3; i++ {
		_, _, err = s.consider(ctx, missed)
	}
	if err != nil || runs != 1 {
		t.Errorf("it ran %d times (%v)", runs, err)
	}
}

func TestSundayIsAlsoSeven(t *testing.T) {
	saturdayNoon := time.Date(2026, 12, 26, 12, 0, 0, 0, time.Local)
	for _, days := range []string{"0", "7", "5-7", "3,7", "SUN"} {
		if when, err := parseSchedule("0 9 * * " + days); err != nil || when.Next(saturdayNoon).Sub(saturdayNoon) != 21*time.Hour {
			t.Errorf("%s: %v", days, err)
		}
	}
}
