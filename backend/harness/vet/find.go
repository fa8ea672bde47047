package vet

import (
	"net/url"
	"slices"
	"strings"

	"belay/backend/secret"
)

// inProse lists the credentials in free text. It wants a known shape or a label, so hashes, ids and links stay.
func inProse(text string) (found []string) {
	afterFlag := strings.Fields("flag option argument parameter switch instead with without when unless from that") // "the --password flag"
	for _, value := range secret.Credentials(text) {
		if !isStandIn(literal(value)) && !slices.Contains(afterFlag, strings.TrimRight(value, ".,;:")) {
			found = append(found, value)
		}
	}
	for _, address := range is().address.FindAllString(text, -1) {
		address = strings.TrimRight(address, ".,;:!?)]*")
		found = append(found, inURL(address, strings.Contains(address, "/webhooks/") || strings.Contains(address, "://hooks."))...)
	}
	return append(found, afterLabels(text)...)
}

// afterLabels finds what follows a flag such as --token, or words such as "the API key is".
func afterLabels(text string) (found []string) {
	earlier, previous := "", ""
	for word := range strings.FieldsSeq(text) {
		ends := strings.ContainsAny(word[len(word)-1:], ".,;")
		if word = strings.Trim(word, "`\"'(),.;*|"); word == "" || word == "is" || word == "=" {
			continue
		}
		if flag, value, joined := strings.Cut(word, "="); joined && strings.HasPrefix(flag, "--") {
			previous, word = flag, strings.Trim(value, `"'`)
		}
		if isUncommon(word) && word[0] != '-' && (strings.HasPrefix(previous, "--") || isOpaque(word) && !isCommitHash(word)) {
			label := earlier + " " + previous
			if strings.HasPrefix(previous, "--") {
				label = previous
			}
			if credential := labelled(label, word); credential != "" && is().strongName.MatchString(nameWords(label)) {
				found = append(found, credential)
			}
		}
		if earlier, previous = previous, word; ends {
			earlier, previous = "", ""
		}
	}
	return found
}

// inURL takes an address apart by hand, since one with a reference or a raw password in it does not parse.
// In one that a program is given, any generated word counts.
func inURL(address string, generatedCounts bool) (found []string) {
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme { // It starts with a reference.
		rest = address
	}
	authority := rest[:strings.IndexByte(rest+"/", '/')]
	if at := strings.LastIndexByte(authority, '@'); at >= 0 && !strings.Contains(authority[:at], "?") {
		user, password, hasPassword := strings.Cut(authority[:at], ":")
		if !isStandIn(literal(password)) {
			found = append(found, literal(password))
		}
		alone := generatedCounts && !hasPassword && strings.HasPrefix(strings.ToLower(scheme), "http")
		if user = literal(user); !isStandIn(user) && (alone || looksGenerated(user)) {
			found = append(found, user)
		}
	}
	path, query := rest[len(authority):], ""
	if cut := strings.IndexAny(rest, "?#;"); cut >= 0 {
		path, query = rest[min(len(authority), cut):cut], rest[cut:]
	}
	previous := ""
	for segment := range strings.SplitSeq(path, "/") {
		segment = literal(segment)
		isRevision := isCommitHash(segment) && strings.Contains(scheme+authority, "git")
		if generatedCounts && (isOpaque(segment) && !isRevision || isUncommon(segment) && labelled(previous, segment) != "") {
			found = append(found, segment)
		}
		previous = segment
	}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return strings.ContainsRune("?#;&", r) }) {
		name, value, _ := strings.Cut(pair, "=")
		if generatedCounts {
			found = slices.Concat(found, inSetting(name, value), inSetting("", name))
		} else if credential := labelled(name, value); isUncommon(credential) && (is().strongName.MatchString(nameWords(name)) || looksGenerated(value)) {
			found = append(found, credential)
		}
	}
	for _, value := range found {
		if decoded, err := url.PathUnescape(value); err == nil && decoded != value {
			found = append(found, decoded)
		}
	}
	return found
}

// inCommand lists the credentials in a shell's command line.
func inCommand(line string) []string {
	words := is().word.FindAllString(line, -1)
	for i, word := range words {
		words[i] = strings.NewReplacer(`\"`, "", `"`, "", "'", "").Replace(word)
	}
	return slices.Concat(inProse(line), inArguments(words))
}

// inArguments lists the credentials in a program's arguments, each of which may be a setting, a URL or a command line.
func inArguments(args []string) (found []string) {
	for i, arg := range args {
		flag := ""
		if i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(args[i-1], "=") {
			flag = args[i-1]
		}
		if flag == "-u" || flag == "--user" {
			if _, password, _ := strings.Cut(arg, ":"); !isStandIn(literal(password)) && strings.Trim(password, "0123456789") != "" {
				found = append(found, literal(password))
			}
		}
		if strings.HasPrefix(arg, "-") {
			flag = ""
		}
		if !isCommitHash(arg) || labelled(flag, arg) != "" {
			found = append(found, inValue(flag, arg)...)
		}
	}
	return found
}

// inValue lists the credentials in one argument, variable or header.
func inValue(name, value string) (found []string) {
	const deepest = 4
	for range deepest {
		if credential := labelled(name, value); credential != "" {
			found = append(found, credential)
		}
		for _, address := range is().address.FindAllString(value, -1) {
			found = append(found, inURL(address, true)...)
		}
		parts := is().setting.FindStringSubmatch(value)
		if parts == nil || strings.HasPrefix(parts[3], "//") || strings.Trim(parts[3], "=") == "" {
			break
		}
		found = append(found, inSetting(name, parts[1])...)
		name, value = parts[1], parts[3]
	}
	if words := strings.FieldsFunc(literal(value), func(r rune) bool { return strings.ContainsRune(" \t\n;", r) }); len(words) > 1 {
		for i, word := range words {
			words[i] = strings.Trim(word, `"'`)
		}
		found = append(found, inArguments(words)...)
	}
	return slices.Concat(found, inSetting(name, value), inProse(value))
}
