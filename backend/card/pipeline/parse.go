package pipeline

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"belay/backend/fault"
	"belay/backend/files"
)

const maxSize = 256 << 10

// parseList reads a comma list of stations, each NAME or NAME:KIND. A repeated name gets a number.
func parseList(text string) (p Pipeline, err error) {
	seen := map[string]int{}
	for _, item := range items(text) {
		name, kind, _ := strings.Cut(item, ":")
		s := Station{Name: word(name), Kind: word(kind)}
		if s.Kind == "" {
			if s.Kind = kindOf(s.Name); s.Kind == "" {
				return nil, fault.New(fault.Usage, "there is no station %.40q; use plan, build, review, test, human, land or NAME:KIND", name)
			}
		}
		if seen[s.Name]++; seen[s.Name] > 1 {
			if s.Kind == Agent {
				s.Prompt = s.Name
			}
			s.Name = fmt.Sprintf("%s-%d", s.Name, seen[s.Name])
		}
		p = append(p, s)
	}
	return p, p.tidy()
}

// parseJSON reads an array of stations, each an object or a name. It may be the "stations" of an object.
func parseJSON(text string) (p Pipeline, err error) {
	var wrapped struct{ Stations json.RawMessage }
	if json.Unmarshal([]byte(text), &wrapped) == nil && wrapped.Stations != nil {
		if err := decode(text, &struct{ Name, Stations json.RawMessage }{}); err != nil {
			return nil, err
		}
		text = string(wrapped.Stations)
	}
	var stations []json.RawMessage
	if err := decode(text, &stations); err != nil {
		return nil, err
	}
	for i, station := range stations {
		var written struct {
			Station
			Chain json.RawMessage `json:"chain"`
		}
		if json.Unmarshal(station, &written.Name) == nil {
			written.Name, written.Kind, _ = strings.Cut(written.Name, ":")
		} else if err := decode(string(station), &written); err != nil {
			return nil, fmt.Errorf("station %d: %w", i+1, err)
		}
		chain := string(written.Chain)
		if chain != "" && chain[0] != '[' {
			if chain = ""; json.Unmarshal(written.Chain, &chain) != nil {
				return nil, fault.New(fault.Usage, "the chain of station %d must be an array or a comma list", i+1)
			}
		}
		if written.Station.Chain, err = ParseChain(chain); err != nil {
			return nil, fmt.Errorf("station %d: %w", i+1, err)
		}
		p = append(p, written.Station)
	}
	return p, p.tidy()
}

// decode refuses an unknown field, since a misspelt "approve" would let a leg run unasked.
func decode(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if _, rest := decoder.Token(); err == nil && !errors.Is(rest, io.EOF) {
		return fault.New(fault.Usage, "there is more after the end of the JSON; remove it")
	} else if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fault.New(fault.Usage, "%s cannot be a JSON %s; correct it", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wrong.Value)
	} else if ok {
		return fault.New(fault.Usage, "a JSON %s is out of place; write an array of objects", wrong.Value)
	} else if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.New(fault.Usage, "line %d: %w; correct the JSON", 1+strings.Count(text[:min(int(broken.Offset), len(text))], "\n"), err)
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.New(fault.Usage, "the JSON ends too early; complete it")
	}
	return fault.New(fault.Usage, "%s; correct or remove it", strings.TrimPrefix(err.Error(), "json: "))
}

func trim(text string) string { return strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")) }

func items(list string) (found []string) {
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item != "" {
			found = append(found, item)
		}
	}
	return found
}

func readText(path string) (string, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", fault.New(fault.Usage, "%s: %w; check the path", path, fs.ErrNotExist)
	} else if err == nil && (!info.Mode().IsRegular() || info.Size() > maxSize) {
		return "", fault.New(fault.Usage, "%s must be a plain file of at most %d KiB", path, maxSize>>10)
	}
	text, err := files.ReadText(path)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

func readFile(path string) (Pipeline, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	p, err := parseJSON(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}
