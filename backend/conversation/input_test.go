package conversation_test

import (
	"strings"
	"testing"

	"belay/backend/api/wire"
	"belay/backend/secret"
)

func TestOddFilesAreReadOrMarked(t *testing.T) {
	w := newWorld(t)
	clean := piChat("a", "b")
	for name, c := range map[string]struct{ text, want string }{
		"empty":         {"", ""},
		"blank":         {"\uFEFF \r\n\n  ", ""},
		"BOM and CRLF":  {"\uFEFF" + strings.ReplaceAll(clean[len(piHeader):], "\n", "\r\n"), "> a|b"},
		"white space":   {strings.ReplaceAll(clean, "\n", strings.Repeat(" ", 300)+"\n\n\t"), "> a|b"},
		"invalid UTF-8": {strings.Replace(clean, `"text":"b"`, "\"text\":\"b\xff\xfe!\"", 1), "> a|b\uFFFD!"},
		"binary":        {clean + "\x00\xff\x00\n", "> a|b|[malformed]"},
		"a circle":      {pi("a", "b", "user", "a") + pi("b", "a", "assistant", "b") + pi("c", "c", "user", "c"), "> a|b|> c"},
		"a far time":    {`{"timestamp":"9999-12-31T23:59:59-23:00",` + pi("a", "", "user", "a")[1:], "> a"},
	} {
		w.put("pi:"+name, c.text)
		w.shows("pi:"+name, c.want)
	}
}

func TestALineOfFiftyMegabytesIsReadWhole(t *testing.T) {
	w := newWorld(t)
	long := strings.Repeat("0123456 ", 50<<20/8)
	w.put("pi:a", piChat("a"), strings.Replace(pi("b", "a", "assistant", "?"), "?", long, 1), pi("c", "b", "user", "c"))
	var got strings.Builder
	for next := new(""); next != nil; {
		page := w.page("pi:a", wire.PageQuery{From: "start", Cursor: *next})
		for _, part := range page.Parts {
			got.WriteString(part.Text)
		}
		next = page.After
	}
	if got.String() != "a"+long+"c" {
		t.Errorf("read %d bytes", got.Len())
	}
}

func TestSecretsAreRedactedWhereverTheyFall(t *testing.T) {
	w := newWorld(t)
	key := "sk" + "-Zq8vN3xT1bK7mW4yR9cJ2hF6"
	call := `{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","name":"write","arguments":{"text":` +
		quote("first\n"+key+"\nDB_PASSWORD=\"hunter2hunter\"") + `}}]}}` + "\n"
	w.put("pi:a", piChat("use "+key), pi("b", "", "user", strings.Repeat(" .", 262144/2-5)+" "+key), call, "{"+key+"\n")
	page := w.page("pi:a", wire.PageQuery{})
	texts := []string{page.Branches[1].Title}
	for _, part := range page.Parts {
		texts = append(texts, part.Text)
	}
	text := strings.Join(texts, "")
	if strings.Contains(text, "Zq8v") || strings.Contains(text, "hunter") || strings.Count(text, secret.Redacted) != 5 {
		t.Errorf("got %s", strings.ReplaceAll(text, " .", ""))
	}
}
