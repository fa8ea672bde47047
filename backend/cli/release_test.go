package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"belay/backend/api"
	"belay/backend/config"
	"belay/backend/mcp"
	"belay/fixtures/releases"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// listTools asks the server that `belay mcp` runs.
func listTools(t *testing.T) string {
	t.Helper()
	ours, theirs := sdk.NewInMemoryTransports()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() { _ = mcp.Bridge{}.Serve(ctx, theirs) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(ctx, ours, nil)
	succeed(t, err)
	defer session.Close()
	listed, err := session.ListTools(ctx, nil)
	succeed(t, err)
	encoded, err := json.MarshalIndent(listed.Tools, "", " ")
	succeed(t, err)
	return string(encoded) + "\n"
}

// describeCommand has the hidden commands too, which older holders and installed hooks still run.
func describeCommand(cmd *cobra.Command) (lines []string) {
	path := cmd.CommandPath()
	lines = append(lines, path)
	for _, alias := range cmd.Aliases {
		lines = append(lines, path+" is also "+alias)
	}
	for count := 0; count <= 4 && cmd.Runnable() && cmd.Args != nil; count++ {
		if cmd.Args(cmd, slices.Repeat([]string{"x"}, count)) == nil {
			lines = append(lines, fmt.Sprintf("%s takes %d arguments", path, count))
		}
	}
	describe := func(flag *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s --%s %s", path, flag.Name, flag.Value.Type()))
		if flag.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s -%s is --%s", path, flag.Shorthand, flag.Name))
		}
	}
	cmd.LocalFlags().VisitAll(describe)
	for _, child := range cmd.Commands() {
		lines = append(lines, describeCommand(child)...)
	}
	return lines
}

func presentSurface(t *testing.T) releases.Surface {
	t.Helper()
	document, err := api.OpenAPI()
	succeed(t, err)
	var settings []string
	for _, spec := range config.Specs {
		settings = append(settings, fmt.Sprintf("%s %T", spec.Name, spec.Default))
	}
	sorted := func(lines []string) string { return strings.Join(slices.Sorted(slices.Values(lines)), "\n") + "\n" }
	return releases.Surface{
		releases.OpenAPI: string(document), releases.Tools: listTools(t),
		releases.Commands: sorted(describeCommand(new(app).commands())), releases.Settings: sorted(settings),
	}
}

func TestNothingThatAReleasePromisedIsGone(t *testing.T) {
	present := presentSurface(t)
	if *releases.Refresh {
		succeed(t, present.Write(releases.Current(t)))
	}
	releases.Each(t, func(t *testing.T, folder string) {
		released, err := releases.ReadSurface(folder)
		succeed(t, err)
		if breaks := present.Breaks(released); len(breaks) > 0 {
			t.Errorf("%d promises are broken; see docs/upgrades.md\n%s", len(breaks), strings.Join(breaks[:min(len(breaks), 30)], "\n"))
		}
	})
}

func TestEachKindOfRemovalIsSeenAndNoAddition(t *testing.T) {
	present := presentSurface(t)
	few := "{}" // Three routes are enough, and much quicker than all.
	for _, path := range []string{"components", "paths./api/v1/agents", "paths./api/v1/events", "paths./api/v1/team/report"} {
		few, _ = sjson.SetRaw(few, path, gjson.Get(present[releases.OpenAPI], path).Raw)
	}
	present[releases.OpenAPI] = few
	type edit func(string) string
	set := func(path string, value any) edit {
		return func(text string) string { text, _ = sjson.Set(text, path, value); return text }
	}
	remove := func(path string) edit {
		return func(text string) string { text, _ = sjson.Delete(text, path); return text }
	}
	replace := func(old, with string) edit {
		return func(text string) string { return strings.Replace(text, old, with, 1) }
	}
	const agent, report = "components.schemas.Agent.", "components.schemas.OutsideReport."
	for _, c := range []struct {
		file   string
		change edit
		want   string // nothing, for an addition
	}{
		{releases.OpenAPI, remove("paths./api/v1/agents.post"), "gone: POST /api/v1/agents"},
		{releases.OpenAPI, remove("paths./api/v1/events.get.parameters.0"), "gone: GET /api/v1/events query "},
		{releases.OpenAPI, set("paths./api/v1/events.get.parameters.0.required", true), "new: GET /api/v1/events requires query "},
		{releases.OpenAPI, remove(agent + "properties.branch"), "[].branch"},
		{releases.OpenAPI, set(agent+"properties.leg.type", "string"), "[].leg may be string"},
		{releases.OpenAPI, set(agent+"properties.leg.type", []string{"integer", "null"}), "[].leg may be null"},
		{releases.OpenAPI, remove(agent + "required.0"), "[] always has "},
		{releases.OpenAPI, remove(report + "properties.model"), "json.model"},
		{releases.OpenAPI, set(report+"properties.model.type", "integer"), ".model may be string"},
		{releases.OpenAPI, remove(report + "properties.activity.enum.0"), `.activity = "working"`},
		{releases.OpenAPI, set(report+"properties.model.enum", []string{"one"}), ".model is one of a list"},
		{releases.OpenAPI, set(report+"required", []string{"model"}), "requires model"},
		{releases.OpenAPI, set(report+"properties.ticket.maxLength", 127), "tighter: POST /api/v1/team/report"},
		{releases.Tools, remove("0"), "gone: tool "},
		{releases.Tools, replace(`"client_request_id": {`, `"request_id": {`), "input.client_request_id"},
		{releases.Tools, set("0.inputSchema.required.-1", "colour"), "requires colour"},
		{releases.Commands, replace("belay ls\n", ""), "gone: belay ls"},
		{releases.Commands, replace("belay down --all bool\n", ""), "gone: belay down --all"},
		{releases.Commands, replace("belay end takes 1 arguments", "belay end takes 2 arguments"), "gone: belay end takes 1"},
		{releases.Settings, replace("tray bool\n", ""), "gone: tray"},
		{releases.Settings, replace("port int64", "port string"), "gone: port"},

		{releases.OpenAPI, set("paths./api/v1/agents.patch.requestBody.required", true), ""},
		{releases.OpenAPI, set(agent+"properties.colour.type", "string"), ""},
		{releases.OpenAPI, set(report+"properties.colour", map[string]any{"type": "object", "required": []string{"hue"}}), ""},
		{releases.OpenAPI, set(report+"properties.activity.enum.-1", "asleep"), ""},
		{releases.OpenAPI, set(report+"properties.ticket.maxLength", 129), ""},
		{releases.Commands, replace("belay ls\n", "belay ls\nbelay ls --wide bool\n"), ""},
	} {
		before := releases.Surface{c.file: present[c.file]}
		after := maps.Clone(before)
		after[c.file] = c.change(before[c.file])
		if breaks := strings.Join(after.Breaks(before), "\n"); maps.Equal(before, after) || !strings.Contains(breaks, c.want) || (c.want == "") != (breaks == "") {
			t.Errorf("want %q in %s, or the edit changed nothing; got %.300q", c.want, c.file, breaks)
		}
	}
}
