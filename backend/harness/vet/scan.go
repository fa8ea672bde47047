package vet

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"belay/backend/client/portable"
)

// scan fails if any field holds a credential. The error names the component and never quotes it.
func scan(harness portable.Harness, known secrets) (err error) {
	search(harness, known, func(component string, _ []string) {
		err = fmt.Errorf("a credential in the %s of the harness could not be taken out, so nothing is carried; remove it at the source", component)
	})
	return err
}

// search reports the credentials in a harness, and any text that has a known one. It reads every string there is,
// so a field that is added later is covered.
func search(harness portable.Harness, known secrets, report func(component string, found []string)) {
	fields := reflect.ValueOf(harness)
	for i := range fields.NumField() {
		visit(fields.Field(i), func(part any) {
			var found []string
			switch part := part.(type) {
			case string:
				if found = inProse(part); known.in(part) {
					found = append(found, part)
				}
			case portable.Hook:
				found = inCommand(part.Command)
			case portable.Permission:
				found = inRule(part.Rule)
			case portable.Server:
				found = slices.Concat(inLaunch(part), inValues(part.Env), inValues(part.Headers))
			}
			if len(found) > 0 {
				report(fields.Type().Field(i).Tag.Get("json"), found)
			}
		})
	}
}

// visit calls each with a value, and with all that is inside it.
func visit(value reflect.Value, each func(any)) {
	each(value.Interface())
	switch value.Kind() {
	case reflect.Struct:
		for _, field := range value.Fields() {
			visit(field, each)
		}
	case reflect.Slice, reflect.Map:
		for key, item := range value.Seq2() {
			visit(key, each)
			visit(item, each)
		}
	}
}

// inLaunch lists the credentials of a server that no reference can stand for.
func inLaunch(server portable.Server) []string {
	return slices.Concat(inValue("", server.Command), inArguments(server.Args), inURL(server.URL, true))
}

func inValues(values map[string]string) (found []string) {
	for name, value := range values {
		found = append(found, inValue(name, value)...)
	}
	return found
}

// inRule looks at the command of a rule such as "Bash(curl -u me:pw:*)", which a client saves as it was approved.
func inRule(rule string) []string {
	command, isShell := strings.CutPrefix(rule, "Bash(")
	if !isShell {
		return nil
	}
	return inCommand(strings.TrimSuffix(strings.TrimSuffix(command, ")"), ":*"))
}
