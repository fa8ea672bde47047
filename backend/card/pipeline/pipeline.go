// Package pipeline says which stations a card passes, and what each agent station asks of its model.
package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/fault"
)

// The kinds of station.
const (
	Agent = "agent"
	Test  = "test"
	Human = "human"
	Land  = "land"
)

const (
	// Default is the pipeline of a card that names none.
	Default = "build"

	maxStations = 32
	maxName     = 30
)

type (
	// Station is one step.
	Station = wire.PipelineStation
	// Pipeline is the steps in order. It is stored as JSON.
	Pipeline []Station
)

var presets = [][2]string{
	{"build", "build"},
	{"build-land", "build,test,land"},
	{"build-review-land", "build,test,human,land"},
	{"factory", "plan,build,review,test,land"},
}

// Index is the place of the station with this name, or -1.
func (p Pipeline) Index(name string) int {
	return slices.IndexFunc(p, func(s Station) bool { return s.Name == name })
}

// BounceTo is where a card returns when the station at from sends it back: the nearest earlier build station, or
// failing that the nearest earlier agent station. It is -1 if there is neither.
func (p Pipeline) BounceTo(from int) int {
	nearest := -1
	for i, s := range slices.Backward(p[:max(0, min(from, len(p)))]) {
		if s.Kind != Agent {
			continue
		} else if builds(s) {
			return i
		}
		nearest = max(nearest, i)
	}
	return nearest
}

// ChangesTo is where a person's request for changes at from goes. Straight after a plan, it is the plan that they judged.
func (p Pipeline) ChangesTo(from int) int {
	if from > 0 && from <= len(p) && Artifact(p[from-1]) == PlanFile {
		return from - 1
	}
	return p.BounceTo(from)
}

// WithChain gives the card's chain to each agent station that has none of its own.
func (p Pipeline) WithChain(chain []Link) Pipeline {
	p = slices.Clone(p)
	for i, s := range p {
		if s.Kind == Agent && len(s.Chain) == 0 {
			p[i].Chain = slices.Clone(chain)
		}
	}
	return p
}

func builds(s Station) bool { return s.Kind == Agent && Artifact(s) == "" }

// templateOf names an agent station's template.
func templateOf(s Station) string {
	if isName(s.Prompt) {
		return s.Prompt
	}
	return s.Name
}

func isName(name string) bool {
	return name != "" && len(name) <= maxName && name[0] != '-' && name[0] != '_' &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

func word(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// kindOf is the kind of a station that has only a name.
func kindOf(name string) string {
	switch name {
	case Test, Human, Land:
		return name
	case "approve", "approval":
		return Human
	case "plan", "build", "review", Agent:
		return Agent
	}
	return ""
}

// tidy checks the pipeline, and gives each part its one spelling.
func (p Pipeline) tidy() error {
	if len(p) == 0 || len(p) > maxStations {
		return fault.New(fault.Usage, "a pipeline has 1 to %d stations, not %d", maxStations, len(p))
	}
	for i := range p {
		s := &p[i]
		s.Name = cmp.Or(word(s.Name), word(s.Kind))
		s.Kind, s.Command = cmp.Or(word(s.Kind), kindOf(s.Name)), strings.TrimSpace(s.Command)
		if s.Prompt = strings.TrimSpace(s.Prompt); isName(word(s.Prompt)) {
			s.Prompt = word(s.Prompt)
		}
		switch {
		case !isName(s.Name):
			return fault.New(fault.Usage, "station %d is named %.40q; use 1 to %d letters, digits, - and _", i+1, s.Name, maxName)
		case p.Index(s.Name) < i:
			return fault.New(fault.Usage, "two stations are named %s; rename one", s.Name)
		case !slices.Contains([]string{Agent, Test, Human, Land}, s.Kind):
			return fault.New(fault.Usage, "station %s is of the kind %.40q; the kinds are agent, test, human and land", s.Name, s.Kind)
		case s.Kind == Land && i != len(p)-1:
			return fault.New(fault.Usage, "station %s lands, so it must be the last, and the only one that does", s.Name)
		case len(strings.Fields(s.Prompt)) == 1 && !isName(s.Prompt) && !strings.Contains(s.Prompt, "{{"):
			return fault.New(fault.Usage, "the prompt of station %s is %.40q; write a template's name, such as build, or a sentence", s.Name, s.Prompt)
		case s.Command != "" && s.Kind != Test && s.Kind != Land:
			return fault.New(fault.Usage, "station %s has a command, which only a test or land station runs; remove it", s.Name)
		case len(s.Chain) > 0 && s.Kind != Agent:
			return fault.New(fault.Usage, "station %s has a chain, which only an agent station uses; remove it", s.Name)
		}
		if err := checkPlaceholders(s.Prompt); err != nil {
			return fault.New(fault.Usage, "the prompt of station %s: %w", s.Name, err)
		}
	}
	return nil
}
