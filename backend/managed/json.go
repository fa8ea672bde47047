package managed

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"belay/backend/foreign"
)

// jsonFile is a JSON object, which may have comments and trailing commas.
type jsonFile struct {
	root  hujson.Value
	style jsonStyle
	made  scaffolds
	// items has the canonical form of each array's items, so that a long array is not read again for each piece.
	items map[*hujson.Array][]string
	// claimed has the canonical form of each item that Belay wrote.
	claimed map[string]bool
	// blank means that the file has no value in it: the root is only there to be filled.
	blank bool
}

// scaffolds holds what Belay did to a file's objects and arrays to make room for pieces, by their keys.
type scaffolds map[string]scaffold

// scaffold is an object or array that Belay made, or an empty one that it spread over lines.
type scaffold struct {
	Made bool `json:"made,omitempty"`
	// Inside is what was between the brackets.
	Inside string `json:"inside,omitempty"`
}

func scaffoldKey(keys []string) string { return fmt.Sprintf("%q", keys) }

func parseJSON(text string, held *holding) (document, error) {
	// The last line end is for hujson, which wants one after a line comment.
	root, err := foreign.ParseSettings(text + "\n")
	blank := false
	if errors.Is(err, foreign.ErrTooDeep) {
		return nil, fmt.Errorf("%w; correct it", err)
	} else if err != nil {
		// The rest of its message may quote a secret.
		position, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		if root, err = hujson.Parse([]byte(appendBlock(text, "{}\n") + "\n")); err != nil {
			return nil, fmt.Errorf("it is not valid JSON (%s); correct it", position)
		}
		blank = true
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object; correct it")
	}
	file := &jsonFile{
		root: root, blank: blank, style: styleOf(text, asList(&root, "")), made: held.Scaffolds,
		items: map[*hujson.Array][]string{}, claimed: map[string]bool{},
	}
	for _, c := range held.Claims {
		file.claimed[canonicalJSON(c.Content)] = true
	}
	return file, nil
}

func (j *jsonFile) render() (string, error) {
	if j.blank {
		after := strings.TrimSuffix(string(j.root.AfterExtra), "\n")
		if startsWithLineEnd(after) {
			_, after, _ = strings.Cut(after, "\n")
		}
		return closeGap(string(j.root.BeforeExtra), after), nil
	}
	text := j.root.Pack()
	if _, err := hujson.Parse(text); err != nil {
		return "", errors.New("it would not be valid JSON after the change; simplify its comments")
	}
	return string(text[:len(text)-1]), nil
}

func (j *jsonFile) locate(piece Piece, written []string) (place, error) {
	keys, name := piece.Key, ""
	if piece.Kind == JSONMember {
		keys, name = keys[:len(keys)-1], keys[len(keys)-1]
	}
	path, err := j.descend(keys, piece.Kind)
	at := -1
	parent := path[len(path)-1]
	if len(path) > len(keys) && piece.Kind == JSONMember {
		at = parent.member(name)
	} else if len(path) > len(keys) {
		at = j.item(parent, piece.Content, len(written) > 0)
	}
	if at < 0 {
		return place{put: func(content string) error {
			if err != nil {
				return err
			}
			return j.add(path, keys, piece.Kind, name, content)
		}}, nil
	}
	text := canonicalValue(parent.value(at))
	return place{
		filled: true, text: text,
		holds: func(content string) bool { return canonicalJSON(content) == text },
		put: func(content string) (err error) {
			delete(j.items, parent.array)
			indent, ownLine := parent.indentOf(at)
			parent.value(at).Value, err = j.style.layOut(content, indent, ownLine)
			return err
		},
		drop: func() error { j.remove(path, keys, at); return nil },
	}, nil
}

// descend returns the root and the lists under keys, as far as they exist. The last is an array for an item.
func (j *jsonFile) descend(keys []string, kind Kind) ([]list, error) {
	path := []list{asList(&j.root, "")}
	for depth, key := range keys {
		at := path[depth].member(key)
		if at < 0 {
			break
		}
		indent, _ := path[depth].indentOf(at)
		value := path[depth].value(at)
		if want := emptyList(keys, depth, kind); want[0] != byte(value.Value.Kind()) {
			return path, fmt.Errorf("its %q is not of the form %s; correct it", strings.Join(keys[:depth+1], "."), want)
		}
		path = append(path, asList(value, indent))
	}
	return path, nil
}

func emptyList(keys []string, depth int, kind Kind) string {
	if kind == JSONItem && depth == len(keys)-1 {
		return "[]"
	}
	return "{}"
}

// item finds content in an array. An object that Belay wrote is still found after an edit, by its longest string.
func (j *jsonFile) item(parent list, content string, recorded bool) int {
	items := j.items[parent.array]
	for i := len(items); i < parent.size(); i++ {
		items = append(items, canonicalValue(parent.value(i)))
	}
	j.items[parent.array] = items
	content = canonicalJSON(content)
	for i, item := range slices.Backward(items) {
		if item == content {
			return i
		}
	}
	if telltale := longestString(content); recorded && telltale != "" {
		return slices.IndexFunc(items, func(item string) bool { return strings.Contains(item, telltale) && !j.claimed[item] })
	}
	return -1
}

// add makes the lists that path lacks, and puts content at the end of the last.
func (j *jsonFile) add(path []list, keys []string, kind Kind, name, content string) error {
	if j.blank {
		j.blank, j.made[scaffoldKey(nil)] = false, scaffold{Made: true}
	}
	parent := path[len(path)-1]
	for depth := len(path) - 1; depth < len(keys); depth++ {
		if err := j.push(parent, keys[:depth], keys[depth], emptyList(keys, depth, kind)); err != nil {
			return err
		}
		j.made[scaffoldKey(keys[:depth+1])] = scaffold{Made: true}
		indent, _ := parent.indentOf(parent.size() - 1)
		parent = asList(parent.value(parent.size()-1), indent)
	}
	return j.push(parent, keys, name, content)
}

// push lays an entry out like the one before it.
func (j *jsonFile) push(parent list, keys []string, name, content string) error {
	size := parent.size()
	above, closing := splitGap(*parent.gap(size))
	indent, ownLine, lead := parent.indent+j.style.step, startsWithLineEnd(closing), closing
	if size > 0 {
		lead = j.style.space
		if previous, found := parent.indentOf(size - 1); found {
			indent, ownLine = previous, true
		}
	} else if !ownLine && above == "" && !j.style.oneLine {
		j.made[scaffoldKey(keys)] = scaffold{Made: j.made[scaffoldKey(keys)].Made, Inside: closing}
		*parent.gap(0), ownLine = hujson.Extra(j.style.eol+parent.indent), true
	}
	if ownLine {
		lead = j.style.eol + indent
	}
	value, err := j.style.layOut(content, indent, ownLine)
	if err == nil {
		parent.push(lead, name, j.style.space, value)
	}
	return err
}

// remove takes an entry out, and then each scaffold that this leaves empty.
func (j *jsonFile) remove(path []list, keys []string, at int) {
	parent := path[len(keys)]
	parent.remove(at)
	if items := j.items[parent.array]; at < len(items) {
		j.items[parent.array] = slices.Delete(items, at, at+1)
	}
	was, found := j.made[scaffoldKey(keys)]
	if !found || parent.size() > 0 || strings.TrimSpace(string(*parent.gap(0))) != "" {
		return
	}
	delete(j.made, scaffoldKey(keys))
	*parent.gap(0) = hujson.Extra(was.Inside)
	if last := len(keys) - 1; was.Made && last >= 0 {
		j.remove(path, keys[:last], path[last].member(keys[last]))
	} else if was.Made {
		j.blank = true
	}
}
