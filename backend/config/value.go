package config

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"belay/backend/fault"
	"belay/backend/foreign"
)

// parse reads a value as it is typed in a variable or on the command line.
func (s Source) parse(key Spec, text string) (any, error) {
	var value any = text
	switch key.Default.(type) {
	case bool:
		if parsed, err := strconv.ParseBool(strings.ToLower(text)); err == nil {
			value = parsed
		}
	case int64:
		if parsed, err := strconv.ParseInt(text, 10, 64); err == nil {
			value = parsed
		}
	case []string:
		var document struct{ List []any }
		if !strings.HasPrefix(text, "[") {
			for entry := range strings.SplitSeq(text, ",") {
				if entry = strings.TrimSpace(entry); entry != "" {
					document.List = append(document.List, entry)
				}
			}
			value = document.List
		} else if foreign.DecodeTOML([]byte("list = "+text), &document) == nil {
			value = document.List
		}
	}
	return s.check(key, value)
}

// check gives a decoded value the key's type. Its error reads on from the key's name.
func (s Source) check(key Spec, value any) (any, error) {
	var want string
	if text, _ := value.(string); key.CanBeOff && (value == any(false) || strings.EqualFold(text, "off") || text == "false") {
		return int64(0), nil
	}
	switch key.Default.(type) {
	case bool:
		if _, ok := value.(bool); !ok {
			want = "true or false"
		}
	case int64:
		if number, ok := value.(int64); !ok || number < key.Min || number > key.Max {
			want = fmt.Sprintf("a whole number from %d to %d", key.Min, key.Max)
		}
	case string:
		if _, ok := value.(string); !ok {
			want = "text in quotes"
		}
	case []string:
		if list, ok := texts(value); ok {
			if err := s.checkLogins(key, list); err != nil {
				return nil, err
			}
			return key.tidy(list)
		}
		want = `a list such as ["one", "two"]`
	}
	if want != "" {
		return nil, fault.New(fault.Usage, "must be %s, not %#v", want, value)
	}
	return key.tidy(value)
}

func (s Spec) tidy(value any) (any, error) {
	if s.Tidy == nil {
		return value, nil
	}
	value, err := s.Tidy(value)
	if err != nil {
		return nil, fmt.Errorf("cannot be used: %w", err)
	}
	return value, nil
}

func texts(value any) ([]string, bool) {
	entries, ok := value.([]any)
	list := make([]string, len(entries))
	for i := 0; ok && i < len(entries); i++ {
		list[i], ok = entries[i].(string)
	}
	return list, ok
}

func (s Source) checkLogins(key Spec, list []string) error {
	for i := 0; key.Logins && i < len(list); i++ {
		rung, err := ParseRung(list[i])
		if err := cmp.Or(err, s.checkLogin(rung.Login)); err != nil {
			return fmt.Errorf("cannot be used: %w", err)
		}
	}
	return nil
}

func (s Source) checkLogin(login string) error {
	client, _, _ := strings.Cut(login, ":")
	if !slices.Contains(s.Clients, client) {
		return fault.New(fault.Usage, "there is no client %q; the clients are %s", client, strings.Join(s.Clients, ", "))
	}
	return nil
}
