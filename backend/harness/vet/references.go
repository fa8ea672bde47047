package vet

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"belay/backend/client/portable"
)

// variables names the environment variables that stand for credentials, so that no two values share one.
type variables struct {
	// values has what each name is wanted for. A reference that the user wrote wants its name for an unknown value.
	values map[string][]string
}

func (c *cleaner) newVariables(servers []portable.Server) variables {
	names := variables{map[string][]string{}}
	for _, server := range servers {
		texts := slices.Concat(server.Args, []string{server.Command, server.URL}, slices.Collect(maps.Values(server.Headers)))
		for name, value := range server.Env {
			if texts = append(texts, value); c.isCredential(name, value) {
				names.values[name] = append(names.values[name], value)
			}
		}
		for _, match := range is().variable.FindAllStringSubmatch(strings.Join(texts, " "), -1) {
			names.values[match[1]] = append(names.values[match[1]], "")
		}
	}
	return names
}

func (v variables) free(name, value string) bool {
	return !slices.ContainsFunc(v.values[name], func(other string) bool { return other != value })
}

// choose keeps a variable's own name if no other value wants it. Otherwise, and for a header, the server's name leads.
func (v variables) choose(server, key, value string, isHeader bool) string {
	name := key
	if isHeader || !v.free(key, value) || !strings.EqualFold(variableName(key), key) {
		base := variableName(server + "_" + key)
		name = base
		for n := 2; !v.free(name, value); n++ {
			name = base + "_" + strconv.Itoa(n)
		}
	}
	v.values[name] = append(v.values[name], value)
	return name
}

func variableName(text string) string {
	name := strings.Join(strings.FieldsFunc(strings.ToUpper(text), func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') }), "_")
	if name == "" || name[0] <= '9' {
		return "MCP_" + name
	}
	return name
}

func (c *cleaner) isCredential(name, value string) bool {
	return len(inValue(name, value)) > 0 || c.known.in(value)
}

// refer returns a server's variables or headers with a reference in place of each credential.
func (c *cleaner) refer(names variables, server string, values map[string]string, areHeaders bool) map[string]string {
	values = maps.Clone(values)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := strings.TrimSpace(values[key])
		if !c.isCredential(key, values[key]) {
			continue
		}
		scheme, what := "", "its "+key
		if areHeaders {
			scheme, what = is().scheme.FindString(value), "its "+key+" header"
		}
		if scheme != "" {
			what += " (without " + strconv.Quote(strings.TrimSpace(scheme)) + ")"
		}
		var name string
		if match := is().defaulted.FindStringSubmatch(value[len(scheme):]); match != nil { // Only the default has to go.
			name = match[1]
		} else {
			name = names.choose(server, key, value[len(scheme):], areHeaders)
		}
		values[key] = scheme + "${" + name + "}"
		if what = " with the value of " + what; name == key && !areHeaders {
			what = ""
		}
		c.note(portable.Remark, portable.Servers, server, "its secret stays behind, so export "+name+what+" before you start a client")
	}
	return values
}
