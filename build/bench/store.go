package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/api/wire"
)

// rareWord is said in one conversation in rareEvery. No other word has its letters in it.
const rareWord, rareEvery = "quokka", 100

// claudeStore is a made-up home of Claude Code, which is the same on every run.
type claudeStore struct {
	dir                string
	conversations      int
	size, prose, calls int
	totals             wire.TokenCounts

	random *rand.Rand
	zipf   *rand.Zipf
	words  []string
	// code is what tools print, as lines that are escaped for JSON.
	code []string
}

func generateStore(dir string, conversations int) (*claudeStore, error) {
	s := &claudeStore{dir: dir, conversations: conversations, random: rand.New(rand.NewPCG(1, 2))}
	for rank := range 50_000 { // Common words are short.
		var word []byte
		for n := rank + 1; n > 0; n /= 40 {
			word = append(word, "bcdfghlmnprstvwy"[s.random.IntN(16)], "aeiou"[s.random.IntN(5)])
		}
		s.words = append(s.words, string(word)+[]string{"", "n", "s", "ed", "ing", "k"}[s.random.IntN(6)])
	}
	s.zipf = rand.NewZipf(s.random, 1.1, 2, uint64(len(s.words)-1))
	for line := range 20_000 {
		s.code = append(s.code, fmt.Sprintf(`%d\t%s%s_%s := %s.%s(\"%s\", %d)\n`,
			line%900, strings.Repeat("  ", line%4), s.word(), s.word(), s.word(), s.word(), s.word(), s.random.IntN(1000)))
	}
	for n := range conversations {
		if err := s.writeConversation(n); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *claudeStore) word() string { return s.words[s.zipf.Uint64()] }

// about is a size with a long tail.
func (s *claudeStore) about(mean int) int { return 1 + int(s.random.ExpFloat64()*float64(mean)) }

func (s *claudeStore) text(mean int) string {
	var text strings.Builder
	for size := s.about(mean); text.Len() < size; {
		text.WriteString(s.word())
		text.WriteString([]string{". ", ", ", " ", " ", " ", " ", " ", " ", " ", " "}[s.random.IntN(10)])
	}
	s.prose += text.Len()
	return text.String()
}

func (s *claudeStore) printed(mean int) string {
	lines := min(s.about(mean/45), len(s.code)/2)
	from := s.random.IntN(len(s.code) - lines)
	return strings.Join(s.code[from:from+lines], "")
}

func (s *claudeStore) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", s.random.Uint32(), s.random.IntN(1<<16), s.random.IntN(1<<12), s.random.IntN(1<<12), s.random.Int64N(1<<48))
}

// writeConversation has turns of a prompt, several calls of tools and an answer. As in a real transcript, each block of
// a reply is a line with the usage so far, and what a tool printed is there twice.
func (s *claudeStore) writeConversation(n int) error {
	id, dir, parent := s.uuid(), fmt.Sprintf("/home/dev/project-%d", n%25), "null"
	folder := filepath.Join(s.dir, "projects", strings.ReplaceAll(dir, "/", "-"))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(folder, id+".jsonl"))
	if err != nil {
		return err
	}
	out, at := bufio.NewWriterSize(file, 1<<16), time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(n)*73*time.Minute)
	record := func(format string, args ...any) {
		own := s.uuid()
		at = at.Add(time.Duration(s.about(8000)) * time.Millisecond)
		written, _ := fmt.Fprintf(out, `{"parentUuid":%s,"isSidechain":false,%s,"uuid":"%s","timestamp":"%s","userType":"external","entrypoint":"cli",`+
			`"cwd":"%s","sessionId":"%s","version":"2.1.328","gitBranch":"main"}`+"\n", parent, fmt.Sprintf(format, args...), own, at.Format("2006-01-02T15:04:05.000Z"), dir, id)
		s.size, parent = s.size+written, `"`+own+`"`
	}
	reply := func(blocks ...string) {
		call, used := s.random.Uint64(), wire.TokenCounts{Input: int64(s.about(20)), CacheRead: int64(s.about(60_000)), CacheWrite: int64(s.about(2000))}
		for _, block := range blocks {
			used.Output += int64(len(block) / 4)
			record(`"message":{"id":"msg_%024x","type":"message","role":"assistant","model":"%s","content":[%s],"stop_reason":null,"stop_sequence":null,`+
				`"usage":{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,"service_tier":"standard",`+
				`"cache_creation":{"ephemeral_1h_input_tokens":%[5]d,"ephemeral_5m_input_tokens":0}}},"requestId":"req_%024[1]x","type":"assistant"`,
				call, []string{"claude-sonnet-4-6", "claude-opus-4-7"}[n%2], block, used.Input, used.CacheWrite, used.CacheRead, used.Output)
		}
		s.calls++
		s.totals = wire.TokenCounts{
			Input: s.totals.Input + used.Input, Output: s.totals.Output + used.Output,
			CacheRead: s.totals.CacheRead + used.CacheRead, CacheWrite: s.totals.CacheWrite + used.CacheWrite,
		}
	}
	say := func(text string) string { return `{"type":"text","text":"` + text + `"}` }
	for end := s.size + s.about(465_000); s.size < end; {
		record(`"type":"user","message":{"role":"user","content":"%s"}`, s.text(600))
		for range s.about(4) {
			tool := s.random.Uint64()
			reply(say(s.text(500)), fmt.Sprintf(`{"type":"tool_use","id":"toolu_%024x","name":"Bash","input":{"command":"%s"}}`, tool, s.printed(300)))
			record(`"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_%024x","type":"tool_result","content":"%s"}]},`+
				`"toolUseResult":{"stdout":"%[2]s","stderr":"","interrupted":false}`, tool, s.printed(3500))
		}
		reply(say(s.text(2200)))
	}
	if n%rareEvery == 0 {
		reply(say(s.text(200) + rareWord))
	}
	return errors.Join(out.Flush(), file.Close())
}
