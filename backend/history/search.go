package history

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"belay/backend/api/wire"
	"belay/backend/plain"
	"belay/backend/store"
)

const (
	// wordBreak parts the characters of scripts that have no spaces, so that any run of them can be found.
	wordBreak = "\u200B"
	// Indexed text has no control characters, so this one can mark both ends of a match.
	matchMark = "\x01"
)

func spaced(text string) string {
	unspaced := func(r rune) bool {
		return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	if !strings.ContainsFunc(text, unspaced) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unspaced(r) {
			out.WriteString(wordBreak + string(r) + wordBreak)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// search is what a person typed. A conversation matches when it has every word, in its description or its text.
type search struct {
	words []string
	// starts lets a word match the start of a longer one in the text.
	starts bool
}

func parseSearch(text string) search {
	return search{words: strings.Fields(strings.ToLower(plain.Text(text)))}
}

// phrase quotes a text, so that FTS5 takes none of it for syntax.
func (q search) phrase(text string) string {
	phrase := `"` + strings.ReplaceAll(spaced(text), `"`, `""`) + `"`
	if q.starts {
		return phrase + "*"
	}
	return phrase
}

func isWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

func (q search) narrow(f *filter) {
	anyWord := slices.ContainsFunc(q.words, isWord)
	for _, word := range q.words {
		if isWord(word) {
			// Any of its files will do, since a client may start a new one at a rewind.
			f.add(`(instr(c.haystack, ?) OR c.key IN (SELECT key FROM conversations WHERE id IN (SELECT rowid >> ? FROM said WHERE said MATCH ?)))`,
				word, chunkBits, q.phrase(word))
		} else if !anyWord { // Beside words, punctuation is passed over, as it is in the text.
			f.add(`instr(c.haystack, ?)`, word)
		}
	}
}

// snippet is the best place in a conversation's text: the words in a row, or near each other, or any of them.
func (q search) snippet(ctx context.Context, db store.Querier, key string) ([]wire.Fragment, error) {
	var phrases []string
	for _, word := range q.words {
		if isWord(word) {
			phrases = append(phrases, q.phrase(word))
		}
	}
	fragments := []wire.Fragment{}
	if len(phrases) == 0 {
		return fragments, nil
	}
	matches := []string{strings.Join(phrases, " + "), strings.Join(phrases, " AND "), strings.Join(phrases, " OR ")}
	for _, match := range slices.Compact(matches) {
		text, found, err := store.One[string](ctx, db, `SELECT snippet(said, 0, ?1, ?1, '…', 24) FROM conversations c CROSS JOIN said
			WHERE c.key = ?3 AND said MATCH ?2 AND said.rowid BETWEEN c.id << ?4 AND ((c.id + 1) << ?4) - 1 LIMIT 1`, matchMark, match, key, chunkBits)
		if err != nil {
			return nil, err
		} else if !found {
			continue
		}
		for i, run := range strings.Split(strings.Join(strings.Fields(strings.ReplaceAll(text, wordBreak, "")), " "), matchMark) {
			if run != "" {
				fragments = append(fragments, wire.Fragment{Text: shortened(run), Match: i%2 == 1})
			}
		}
		break
	}
	return fragments, nil
}

// shortened bounds a run of a snippet, in which one word may be of any length.
func shortened(run string) string {
	const side = 150
	if len(run) <= 2*side {
		return run
	}
	return strings.ToValidUTF8(run[:side]+"…"+run[len(run)-side:], "")
}
