package secret

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	ahocorasick "github.com/BobuSumisu/aho-corasick"
)

// A rule's pattern is slow, and history puts gigabytes through it, so it is tried only around its keywords.
type rule struct {
	keywords []string
	// reach is how far past a keyword its secret may start.
	reach int
	// random is set if its secrets are never ordinary words.
	random bool
	find   func(text string) []string
}

const (
	reachBack = 80
	// A stretch is widened to whole words, up to this length.
	longestWord = 4 << 10
)

type ruleSet struct {
	rules []rule
	trie  *ahocorasick.Trie
	// users lists the rules of each keyword in the trie.
	users [][]int
}

var allRules = sync.OnceValue(func() (set ruleSet) {
	set.rules = slices.Concat(gitleaksRules(), looseRules())
	var keywords []string
	for i, each := range set.rules {
		for _, keyword := range each.keywords {
			if !slices.Contains(keywords, keyword) {
				keywords, set.users = append(keywords, keyword), append(set.users, nil)
			}
			at := slices.Index(keywords, keyword)
			set.users[at] = append(set.users[at], i)
		}
	}
	set.trie = ahocorasick.NewTrieBuilder().AddStrings(keywords).Build()
	return set
})

type stretch struct{ from, to int }

func findSecrets(text string) (found []string) {
	set, lower := allRules(), []byte(text)
	for i, b := range lower { // Unlike ToLower, this moves nothing.
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	stretches := map[int][]stretch{}
	set.trie.Walk(lower, func(end, length, keyword int64) bool {
		for _, i := range set.users[keyword] {
			each, start, past := set.rules[i], int(end-length+1), stretches[i]
			to := min(start+each.reach, len(text))
			if last := len(past) - 1; last >= 0 && start-reachBack <= past[last].to {
				past[last].to = max(past[last].to, to)
			} else if !each.random || hasOddWord(lower[start:to]) {
				stretches[i] = append(past, stretch{max(start-reachBack, 0), to})
			}
		}
		return true
	})
	for i, list := range stretches {
		for _, each := range list {
			found = append(found, set.rules[i].find(each.widened(text))...)
		}
	}
	return found
}

func (s stretch) widened(text string) string {
	before, after := text[max(s.from-reachBack, 0):s.from], text[s.to:min(s.to+longestWord, len(text))]
	if gap := strings.IndexAny(after, " \n"); gap >= 0 {
		after = after[:gap+1]
	}
	return text[s.from-len(before)+strings.LastIndexAny(before, " \n")+1 : s.to+len(after)]
}

// hasOddWord reports whether anything in a text could be a generated secret, or a user and password.
func hasOddWord(text []byte) bool {
	for word := range bytes.FieldsSeq(text) {
		if len(word) >= 16 || len(word) >= 7 && bytes.ContainsAny(word[:len(word)-1], "0123456789:=") {
			return true
		}
	}
	return false
}
