package vet

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"belay/backend/client/clients"
	"belay/backend/files"
	"belay/backend/foreign"
)

const maxPolicy = 1 << 20

// ParsePolicy reads the bytes of policy.json, which may be empty. The error names every key that is wrong.
func ParsePolicy(content []byte) (Policy, error) {
	if len(content) > maxPolicy {
		return Policy{}, errors.New("it is larger than 1 MiB")
	}
	text, err := files.Text(bytes.NewReader(content))
	if err != nil {
		return Policy{}, err
	}
	if _, err := foreign.ParseSettings(string(text) + "\n0"); errors.Is(err, foreign.ErrTooDeep) {
		return Policy{}, err
	} else if err == nil && !gjson.ValidBytes(text) { // It has only comments.
		return Policy{}, nil
	}
	if text, err = hujson.Standardize(append(text, '\n')); err != nil {
		return Policy{}, errors.New(secrets{}.redact(strings.TrimPrefix(err.Error(), "hujson: ")))
	}
	var reader policyReader
	policy := reader.policy(setting{value: gjson.ParseBytes(text)})
	if len(reader.faults) > 0 {
		return Policy{}, errors.New(secrets{}.redact(strings.Join(reader.faults, "; ")))
	}
	return policy, nil
}

// setting is a value with the keys that lead to it.
type setting struct {
	key, path string
	value     gjson.Result
}

type policyReader struct{ faults []string }

func (r *policyReader) policy(file setting) Policy {
	policy := Policy{ladders: map[string]map[string][]string{}}
	top := r.fields(file, "rules", "hooks", "skills", "mcp", "agents")
	only := func(section, key string) setting { return r.fields(top[section], key)[key] }
	policy.sections = r.texts(only("rules", "dropSectionsForTargets"))
	for _, item := range r.items(only("hooks", "exclude")) {
		fields := r.fields(item, "match", "reason")
		exclusion := hookExclusion{r.text(fields["match"]), r.text(fields["reason"])}
		r.want(item, exclusion.match != "", `an object with a "match"`)
		policy.hooks = append(policy.hooks, exclusion)
	}
	policy.skills, policy.servers = r.reasons(only("skills", "exclude")), r.reasons(only("mcp", "exclude"))
	var names []string
	for _, each := range clients.All() {
		names = append(names, each.Name())
	}
	ladders := r.fields(only("agents", "modelLadder"), names...)
	for _, name := range names {
		policy.ladders[name] = map[string][]string{}
		for _, tier := range r.members(ladders[name]) {
			rung := r.texts(tier)
			r.want(tier, (len(rung) == 1 || len(rung) == 2) && rung[0] != "", `["MODEL", "EFFORT"]`)
			policy.ladders[name][strings.ToLower(tier.key)] = rung
		}
	}
	return policy
}

// want records a fault if a setting is there and does not fit.
func (r *policyReader) want(s setting, fits bool, shape string) bool {
	fault := fmt.Sprintf("%s must be %s", strings.TrimPrefix(s.path, "."), shape)
	if s.path == "" {
		fault = "the file" + fault
	}
	if !fits && s.value.Exists() {
		r.faults = append(r.faults, fault)
	}
	return fits
}

func (r *policyReader) members(s setting) (members []setting) {
	if r.want(s, s.value.IsObject(), "an object") {
		for key, value := range s.value.ForEach {
			members = append(members, setting{key.Str, s.path + "." + key.Str, value})
		}
	}
	return members
}

// fields reads an object with known keys, in any letter case.
func (r *policyReader) fields(s setting, keys ...string) map[string]setting {
	fields := map[string]setting{}
	for _, member := range r.members(s) {
		switch at := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, member.key) }); {
		case at < 0:
			r.faults = append(r.faults, fmt.Sprintf("unknown key %q (known there: %s)", member.path[1:], strings.Join(keys, ", ")))
		case fields[keys[at]].value.Exists():
			r.faults = append(r.faults, fmt.Sprintf("the key %q is there twice", member.path[1:]))
		default:
			fields[keys[at]] = member
		}
	}
	return fields
}

func (r *policyReader) items(s setting) (items []setting) {
	if r.want(s, s.value.IsArray(), "a list") {
		for i, value := range s.value.Array() {
			items = append(items, setting{path: fmt.Sprintf("%s[%d]", s.path, i), value: value})
		}
	}
	return items
}

func (r *policyReader) text(s setting) string {
	r.want(s, s.value.Type == gjson.String, "text in quotes")
	return strings.TrimSpace(s.value.Str)
}

func (r *policyReader) texts(s setting) (texts []string) {
	for _, item := range r.items(s) {
		texts = append(texts, r.text(item))
	}
	return texts
}

func (r *policyReader) reasons(s setting) map[string]string {
	reasons := map[string]string{}
	for _, member := range r.members(s) {
		reasons[comparableName(strings.TrimSpace(member.key))] = r.text(member)
	}
	return reasons
}
