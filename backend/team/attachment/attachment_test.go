package attachment

import (
	"bytes"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, what string, err error, why string) {
	t.Helper()
	if why == "" && err != nil || why != "" && (err == nil || !strings.Contains(err.Error(), why)) {
		t.Errorf("%s: got %v, want %q", what, err, why)
	}
}

func picture(t *testing.T, format string, width int) []byte {
	var out bytes.Buffer
	switch canvas := image.NewGray(image.Rect(0, 0, width, 8)); format {
	case "png":
		must(t, png.Encode(&out, canvas))
	case "jpeg":
		must(t, jpeg.Encode(&out, canvas, nil))
	case "gif":
		must(t, gif.Encode(&out, canvas, nil))
	}
	return out.Bytes()
}

func TestTypesAndSizes(t *testing.T) {
	padded := func(size int) []byte { return append(picture(t, "png", 8), make([]byte, size)...)[:size] }
	for _, each := range []struct {
		name      string
		data      []byte
		kind, why string
	}{
		{"a.png", padded(ImageBytes), "image/png", ""},
		{"a.png", padded(ImageBytes + 1), "", "over 10 MiB"},
		{"misnamed.PNG", picture(t, "jpeg", 8), "image/jpeg", ""},
		{"a.gif", picture(t, "gif", 8), "image/gif", ""},
		{"a.webp", []byte("RIFF\x00\x00\x00\x00WEBPVP8L"), "image/webp", ""},
		{"a.png", []byte("<svg/>"), "", "does not hold"},
		{"Résumé 2.MD", []byte("\ufeff# é\r\n"), Markdown, ""},
		{"a.log", bytes.Repeat([]byte("."), TextBytes), "text/plain", ""},
		{"a.log", bytes.Repeat([]byte("."), TextBytes+1), "", "over 1 MiB"},
		{"a.txt", []byte("a\x00b"), "", "not UTF-8"},
		{"a.txt", []byte("caf\xe9"), "", "not UTF-8"},
		{"a.txt", []byte("-----BEGIN OPENSSH " + "PRIVATE KEY-----\nabcd"), "", "looks like a key"},
		{"a.py", []byte("use('ghp_" + strings.Repeat("a1B2", 9) + "')"), "", "looks like a key"},
	} {
		kind, err := File{each.name, each.data}.Check()
		if refused(t, each.name, err, each.why); kind != each.kind {
			t.Errorf("%s is %q", each.name, kind)
		}
	}
}

func TestNames(t *testing.T) {
	for why, names := range map[string]string{
		"":             "a.md a.txt a.csv a.json a.log a.mjs a.cjs a.js a.ts a.py a.sh a.swift keyboard.md idea.md",
		"evidence":     "a.pdf a.glb a.html a.svg a.md.exe Makefile",
		"hidden":       ".env .env.json .notes.md",
		"a credential": "a.pem a.KEY api-key.txt private_key.json ID_rsa.txt MySecrets.md credentials.json password.txt passwd.log",
		"plain file":   "../a.md a\\b.md a\x1b.md a\u202e.md " + strings.Repeat("a", 200) + ".md",
	} {
		for name := range strings.FieldsSeq(names) {
			_, err := File{Name: name}.Check()
			refused(t, name, err, why)
		}
	}
}

// machine has a home inside its temporary folder, and another temporary folder inside that home.
func machine(t *testing.T, links map[string]string) (Places, func(string) string) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	at := func(path string) string { return filepath.Join(top, strings.Replace(path, "~", "tmp/home", 1)) }
	for link, target := range links {
		must(t, os.MkdirAll(filepath.Dir(at(link)), 0o700))
		must(t, os.Symlink(at(target), at(link)))
	}
	return Places{Home: at("~"), Temp: []string{at("tmp"), at("~/AppData/Local/Temp")}, Private: []string{at("~/state"), at("~")}, Token: "mine0"}, at
}

func put(t *testing.T, path, content string) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func TestWhereFilesMayComeFrom(t *testing.T) {
	places, at := machine(t, map[string]string{
		"~/near.md": "~/My Café/a.md", "~/far.md": "out/a.md", "~/door": "~/.ssh", "~/alias.md": "~/secret.md",
		"~/.claude": "~/dotfiles/claude", "~/nothing.md": "~/gone.md",
	})
	for why, paths := range map[string][]string{
		"":             {"~/My Café/a.md", "tmp/a.md", "~/Library/CloudStorage/a.md", "~/Library/Mobile Documents/a.md", "~/AppData/Local/Temp/a.md"},
		"outside":      {"out/a.md", "tmp2/a.md"},
		"hidden":       {"~/.a.md", "~/.ssh/a.md", "~/repo/.git/a.md", "tmp/repo/.claude/worktrees/a.md"},
		"settings":     {"~/Library/Keychains/a.md", "~/library/a.md", "~/AppData/Roaming/a.md", "~/state/a.md", "~/dotfiles/claude/a.md"},
		"a credential": {"~/secret.md"},
	} {
		for _, path := range paths {
			put(t, at(path), "hello")
			file, err := places.Read(at(path))
			if refused(t, path, err, why); why == "" && (file.Name != "a.md" || string(file.Data) != "hello") {
				t.Errorf("%s gave %q", path, file)
			}
		}
	}
	put(t, at("~/copy.json"), `["mine0"]`)
	put(t, at("~/folder.md/a"), "")
	put(t, at("~/long.md"), strings.Repeat(".", TextBytes+1))
	for path, why := range map[string]string{
		at("~/near.md"): "", at("~/far.md"): "outside", at("~/door/a.md"): "hidden", at("~/alias.md"): "a credential",
		at("~") + "/../../out/a.md": "outside", "a.md": "absolute", at("~/copy.json"): "your Belay credential", at("~/long.md"): "over 1 MiB",
		at("~/folder.md"): "regular file", at("~/nothing.md"): "gone.md", at("~/missing.md"): "missing.md",
	} {
		_, err := places.Read(path)
		refused(t, path, err, why)
	}
}

func TestAnAgentAttachesFromItsOwnWorktreeOnly(t *testing.T) {
	places, at := machine(t, nil)
	places.Work = at("~/repo/.belay/worktrees/mine/src")
	for path, why := range map[string]string{
		"worktrees/mine/a.md": "", "worktrees/mine/.belay/a.md": "hidden", "worktrees/mine/.claude/a.md": "hidden", "worktrees/other/a.md": "hidden", "a.md": "hidden",
	} {
		put(t, at("~/repo/.belay/"+path), "hello")
		_, err := places.Read(at("~/repo/.belay/" + path))
		refused(t, path, err, why)
	}
	_, err := places.Save(places.Work, File{Name: "a.md"})
	refused(t, "saving", err, "hidden")
}

func TestWhereFilesMayLand(t *testing.T) {
	places, at := machine(t, map[string]string{
		"~/door": "~/repo/.git", "~/exit": "out", "~/nowhere": "gone", "~/.claude": "~/dotfiles/claude", "tmp/repo/.gemini": "tmp/repo/shared",
	})
	for _, folder := range []string{"~/repo/.git", "out", "~/dotfiles/claude", "tmp/repo/shared"} {
		must(t, os.MkdirAll(at(folder), 0o700))
	}
	for folder, why := range map[string]string{
		"~/repo/.git/hooks": "hidden", "~/repo/.CLAUDE/commands": "hidden", "~/repo/.belay": "hidden", "~/door/hooks": "hidden",
		"tmp/repo/.gemini/commands": "hidden", "~/exit/new": "outside", "~/nowhere/new": "gone", "~/dotfiles/claude/rules": "settings",
		"~/STATE/clients": "settings", "~/Library/LaunchAgents": "settings",
	} {
		_, err := places.Save(at(folder), File{Name: "a.md"})
		refused(t, folder, err, why)
		if _, err := os.Stat(at(folder)); err == nil {
			t.Errorf("%s was made", folder)
		}
	}
}

func TestASavedFileIsNoInstructionAndReplacesNothing(t *testing.T) {
	places, at := machine(t, map[string]string{"~/in/link.md": "~/in/CLAUDE.md"})
	put(t, at("~/in/mine.md"), "mine")
	for name, want := range map[string]string{
		"CLAUDE.md": "CLAUDE (attachment).md", "claude.LOCAL.MD": "claude.LOCAL (attachment).MD", "AGENTS.md": "AGENTS (attachment).md",
		"Agents.override.md": "Agents.override (attachment).md", "GEMINI.md .": "GEMINI (attachment).md", "ſKILL.md": "ſKILL (attachment).md",
		"go.instructions.md": "go.instructions (attachment).md", ".mcp.json": "mcp (attachment).json", "pre-commit": "pre-commit (attachment)",
		"../../up.md": "_.._up.md", "a:b.md": "a_b.md", "claude-notes.md": "claude-notes.md", "mine.md": "mine (2).md", "link.md": "link (2).md",
	} {
		path, err := places.Save(at("~/in"), File{name, []byte(name)})
		must(t, err)
		if content, _ := os.ReadFile(path); path != at("~/in/"+want) || string(content) != name {
			t.Errorf("%q became %s, with %q", name, path, content)
		}
	}
	if content, _ := os.ReadFile(at("~/in/mine.md")); string(content) != "mine" {
		t.Errorf("mine.md now holds %q", content)
	}
	if path, err := places.Save(at("~/new/folder"), File{Name: "a.md"}); path != at("~/new/folder/a.md") {
		t.Errorf("a missing folder gave %q, %v", path, err)
	}
}

func TestOutlineAndParts(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		inner := strings.ReplaceAll("## Två\n````\n```\n# code\n````\n#tag\n    # indented\n", "\n", newline)
		first := "\ufeff# Étt" + newline + inner
		text := first + "# End"
		headings, more := Outline(text)
		var got []string
		for _, each := range headings {
			got = append(got, each.Text, Part(text, each.Offset, each.Length))
		}
		if want := []string{"Étt", first, "Två", inner, "End", "# End"}; more || !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if headings, more := Outline(strings.Repeat("# a\n", 1000)); len(headings) != mostHeadings || !more || headings[mostHeadings-1].Length != 4 {
		t.Errorf("a long outline has %d headings, and more is %v", len(headings), more)
	}
}

func TestInlineImages(t *testing.T) {
	if small := picture(t, "jpeg", inlineSide); !bytes.Equal(Inline(small), small) {
		t.Error("an image that fits was changed")
	}
	if size, err := png.DecodeConfig(bytes.NewReader(Inline(picture(t, "png", inlineSide+1)))); err != nil || size.Width != shrunkSide {
		t.Errorf("a wide PNG became %v, %v", size, err)
	}
	for what, data := range map[string][]byte{
		"wide": picture(t, "jpeg", inlineSide+1), "heavy": append(picture(t, "gif", 8), make([]byte, inlineBytes)...), "cut": picture(t, "png", 8)[:12],
	} {
		if Inline(data) != nil {
			t.Errorf("a %s image is shown", what)
		}
	}
}
