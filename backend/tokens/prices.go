package tokens

import (
	_ "embed" // For the built-in prices.
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/client"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/foreign"
)

const (
	pricesFile = "prices.toml"
	// pricesDate is when the built-in prices were last checked.
	pricesDate = "2026-12-26"
	priceForm  = `"gpt-5.5" = { input = 5, output = 30, cache_read = 0.5 }`
)

//go:embed prices.toml
var builtInPrices []byte

// price is in US dollars for a million tokens.
type price struct{ input, output, cacheRead, cacheWrite, cacheWriteHour float64 }

func (p price) cost(t client.Tokens) float64 {
	return (p.input*float64(t.Input) + p.output*float64(t.Output) + p.cacheRead*float64(t.CacheRead) +
		p.cacheWrite*float64(t.CacheWrite-t.CacheWriteHour) + p.cacheWriteHour*float64(t.CacheWriteHour)) / 1e6
}

type prices map[string]price

// wrapping is what providers put around a model's name: a route, a date, a version or the size of its context.
var wrapping = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^.*/|^(\w+-)?anthropic-|[-@]20\d\d-?\d\d-?\d\d|-v\d:\d$|\[\w+\]|-latest$`)
})

func spelled(model string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(model)), ".", "-")
}

// of never settles for a name that is merely alike, since the next version of a model may cost a fraction.
func (p prices) of(model string) (price, bool) {
	found, known := p[spelled(model)]
	if !known {
		found, known = p[wrapping().ReplaceAllString(spelled(model), "")]
	}
	return found, known
}

var builtIn = sync.OnceValues(func() (prices, error) { return parsePrices(builtInPrices) })

// loadPrices lays the owner's file, if there is one, over the built-in table.
func loadPrices(path string) (prices, error) {
	table, err := builtIn()
	text, missing := files.ReadText(path)
	if err != nil || errors.Is(missing, fs.ErrNotExist) {
		return table, err
	} else if missing != nil {
		return nil, missing
	}
	own, err := parsePrices(text)
	if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := broken.Position()
		path = fmt.Sprintf("%s:%d", path, line)
	}
	if err != nil {
		return nil, fault.New(fault.Failed, "%s: %s; write each model as %s", path, strings.TrimPrefix(err.Error(), "toml: "), priceForm)
	}
	table = maps.Clone(table)
	maps.Copy(table, own)
	return table, nil
}

func parsePrices(text []byte) (prices, error) {
	var document map[string]any
	if err := foreign.DecodeTOML(text, &document); err != nil {
		return nil, err
	}
	table := prices{}
	for _, model := range slices.Sorted(maps.Keys(document)) {
		fields, _ := document[model].(map[string]any)
		parsed, err := parsePrice(fields)
		if _, twice := table[spelled(model)]; twice {
			return nil, fmt.Errorf("%q has two prices", model)
		} else if err != nil {
			return nil, fmt.Errorf("%q %w", model, err)
		}
		table[spelled(model)] = parsed
	}
	return table, nil
}

func parsePrice(fields map[string]any) (p price, err error) {
	const unset = -1
	p = price{unset, unset, unset, unset, unset}
	places := map[string]*float64{
		"input": &p.input, "output": &p.output, "cache_read": &p.cacheRead, "cache_write": &p.cacheWrite, "cache_write_1h": &p.cacheWriteHour,
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		place := places[strings.ReplaceAll(strings.ToLower(name), "-", "_")]
		dollars, isNumber := fields[name].(float64)
		if whole, isWhole := fields[name].(int64); isWhole {
			dollars, isNumber = float64(whole), true
		}
		if _, nested := fields[name].(map[string]any); nested {
			return p, fmt.Errorf("has a table %q in it, as a name with a dot does unless it is quoted", name)
		} else if place == nil {
			return p, fmt.Errorf("has %q, which is not one of %s", name, strings.Join(slices.Sorted(maps.Keys(places)), ", "))
		} else if inRange := dollars >= 0 && dollars <= 1e6; !isNumber || !inRange {
			return p, fmt.Errorf("has %s = %#v, which is not a number of dollars for a million tokens", name, fields[name])
		}
		*place = dollars
	}
	if p.input == unset || p.output == unset {
		return p, errors.New("needs a price for input and one for output")
	}
	for _, each := range [][2]*float64{{&p.cacheRead, &p.input}, {&p.cacheWrite, &p.input}, {&p.cacheWriteHour, &p.cacheWrite}} {
		if *each[0] == unset {
			*each[0] = *each[1]
		}
	}
	return p, nil
}
