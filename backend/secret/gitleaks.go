package secret

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// Only the rules of gitleaks are used. Its detector's imports would double the start-up time of `belay hook`.
// Compiled, they take 15 MiB and 40 ms, so each waits until one of its keywords turns up.
func gitleaksRules() (rules []rule) {
	var raw config.ViperConfig
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &raw); err != nil {
		panic(err) // The rules are compiled in.
	}
	compile := func(part config.ViperConfig) func() config.Config {
		part.MinVersion = raw.MinVersion
		return sync.OnceValue(func() config.Config {
			compiled, err := part.Translate()
			if err != nil {
				panic(err)
			}
			return compiled
		})
	}
	allowlists := raw
	allowlists.Rules = nil
	common := compile(allowlists)
	for i, each := range raw.Rules {
		if each.Regex == "" {
			continue
		}
		own, keywords := compile(config.ViperConfig{Rules: raw.Rules[i : i+1]}), make([]string, len(each.Keywords))
		for k, keyword := range each.Keywords {
			keywords[k] = strings.ToLower(keyword)
		}
		rules = append(rules, rule{keywords, 250, true, func(text string) []string {
			return matches(own().Rules[each.ID], common().Allowlists, text)
		}})
	}
	return rules
}

// matches finds what a rule of gitleaks takes for a credential.
func matches(rule config.Rule, common []*config.Allowlist, text string) (found []string) {
	for _, groups := range rule.Regex.FindAllStringSubmatch(text, -1) {
		secret := groups[rule.SecretGroup]
		if first := slices.IndexFunc(groups[1:], func(g string) bool { return g != "" }); rule.SecretGroup == 0 && first >= 0 {
			secret = groups[1+first]
		}
		if entropy(secret) > rule.Entropy && !allowed(slices.Concat(common, rule.Allowlists), secret, groups[0]) {
			found = append(found, secret)
		}
	}
	return found
}

func allowed(lists []*config.Allowlist, secret, match string) bool {
	return slices.ContainsFunc(lists, func(list *config.Allowlist) bool {
		if list.MatchCondition == config.AllowlistMatchAnd { // Those name paths, and this text has none.
			return false
		}
		target := secret
		if list.RegexTarget != "" {
			target = match
		}
		stopped, _ := list.ContainsStopWord(secret)
		return stopped || list.RegexAllowed(target)
	})
}

func entropy(text string) (bits float64) {
	var counts [256]float64
	for _, b := range []byte(text) {
		counts[b]++
	}
	for _, count := range counts {
		if count > 0 {
			share := count / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
