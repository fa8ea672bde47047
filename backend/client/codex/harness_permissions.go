package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"belay/backend/client/portable"
	"belay/backend/managed"
)

// decisions has Codex's word for each of the harness's.
func decisions() map[string]string {
	return map[string]string{"deny": "forbidden", "ask": "prompt", "allow": "allow"}
}

// reach is what a shell permission covers, beside the commands that start with its words.
type reach int

const (
	noPrefix  reach = iota // It has no words that Codex could match.
	exactly                // Less: Bash(git status).
	asPrefix               // The same: Bash(git push:*).
	lastGrows              // More: Bash(git push --force*).
)

func prefixOf(rule string) ([]string, reach) {
	pattern, isShell := shellPattern(rule)
	extent := exactly
	if strings.HasSuffix(pattern, ":*") || strings.HasSuffix(pattern, " *") {
		pattern, extent = pattern[:len(pattern)-2], asPrefix
	} else if strings.HasSuffix(pattern, "*") {
		pattern, extent = pattern[:len(pattern)-1], lastGrows
	}
	words := plainWords(pattern)
	if !isShell || len(words) == 0 || strings.Contains(words[0], "=") {
		return nil, noPrefix
	}
	return words, extent
}

func shellPattern(rule string) (pattern string, isShell bool) {
	if rule == "Bash" || rule == "*" {
		return "*", true
	}
	pattern, isShell = strings.CutPrefix(rule, "Bash(")
	return strings.TrimSpace(strings.TrimSuffix(pattern, ")")), isShell
}

// plainWords splits a command that has no wildcard, operator or expansion. Codex matches no other.
func plainWords(command string) (words []string) {
	word, quote := "", rune(0)
	for _, r := range command + " " {
		switch {
		case strings.ContainsRune("*\\$`", r) || !unicode.IsPrint(r) || quote == 0 && strings.ContainsRune("|&;<>(){}[]?~#", r):
			return nil
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || r != ' ':
			word += string(r)
		case word != "":
			words, word = append(words, word), ""
		}
	}
	if quote != 0 {
		return nil
	}
	return words
}

// overlap is whether a pattern might match some text that has a prefix.
func overlap(pattern, prefix string) bool {
	lead, _, wild := strings.Cut(strings.Replace(pattern, ":*", " *", 1), "*")
	return strings.HasPrefix(lead, prefix) || wild && strings.HasPrefix(prefix, lead)
}

// unguarded is a deny or an ask that Codex cannot hold in full, and that an allow of these words would override.
func unguarded(words []string, permissions []portable.Permission) string {
	for _, each := range permissions {
		pattern, isShell := shellPattern(each.Rule)
		if !isShell || each.Decision == "allow" || !overlap(pattern, strings.Join(words, " ")) {
			continue
		}
		if _, extent := prefixOf(each.Rule); extent == noPrefix || extent == lastGrows {
			return each.Decision + " " + each.Rule
		}
	}
	return ""
}

// permissions writes prefix rules. Those about the tools of a placed server are in that server's table.
func (p *porter) permissions(servers []string) {
	var lines, items []string
	for _, permission := range p.Harness.Permissions {
		item := permission.Decision + " " + permission.Rule
		if slices.ContainsFunc(servers, func(server string) bool { return toolOf(permission.Rule, server) != "" }) {
			p.Note(portable.Remark, portable.Permissions, item, "it is a setting of its MCP server in Codex")
		} else if words := p.prefixFor(permission, item); words != nil {
			for i, word := range words {
				words[i] = strconv.Quote(word)
			}
			lines = append(lines, fmt.Sprintf("prefix_rule(pattern = [%s], decision = %q)\n", strings.Join(words, ", "), decisions()[permission.Decision]))
			items = append(items, item)
		}
	}
	if lines != nil {
		path := filepath.Join(p.home, "rules", "belay.rules")
		p.Place(portable.Permissions, managed.Piece{Kind: managed.File, Path: path, Content: stampComment + strings.Join(lines, "")}, items...)
		p.Note(portable.Remark, portable.Permissions, "",
			"Codex runs an allowed command outside its sandbox, and applies no rule to a command line with a redirection or a variable")
	}
}

// prefixFor returns the words of a permission's rule, if it gets one, and notes how the two differ.
func (p *porter) prefixFor(permission portable.Permission, item string) []string {
	note := func(kind portable.NoteKind, format string, args ...any) {
		p.Note(kind, portable.Permissions, item, format, args...)
	}
	const onlyPrefixes = "Codex's rules match only the first whole words of a shell command"
	words, extent := prefixOf(permission.Rule)
	if permission.Decision != "allow" {
		switch extent {
		case noPrefix:
			note(portable.Loosened, onlyPrefixes)
		case lastGrows:
			note(portable.Loosened, "Codex matches whole words, so it holds for %q but for no longer word", words[len(words)-1])
		case exactly:
			note(portable.Remark, "in Codex it also holds when more arguments follow")
		case asPrefix:
		}
		return words
	}
	switch restriction := unguarded(words, p.Harness.Permissions); {
	case extent == noPrefix:
		note(portable.Dropped, onlyPrefixes)
	case extent == exactly:
		note(portable.Dropped, "Codex would also allow it with more arguments")
	case restriction != "":
		note(portable.Dropped, "it would allow what %s restricts, which Codex cannot express", restriction)
	default:
		return words
	}
	return nil
}
