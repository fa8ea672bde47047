package secret

import (
	"math"
	"slices"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// Only the rules of gitleaks are used. Its detector's imports would double the start-up time of `belay hook`.
var gitleaks = sync.OnceValue(func() config.Config {
	var raw config.ViperConfig
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &raw); err != nil {
		panic(err) // The rules are compiled in.
	}
	rules, err := raw.Translate()
	if err != nil {
		panic(err)
	}
	return rules
})

func gitleaksRules() (rules []rule) {
	for _, each := range gitleaks().Rules {
		if each.Regex != nil {
			rules = append(rules, rule{each.Keywords, 250, true, func(text string) []string { return matches(each, text) }})
		}
	}
	return rules
}

// matches finds what a rule of gitleaks takes for a credential.
func matches(rule config.Rule, text string) (found []string) {
	for _, groups := range rule.Regex.FindAllStringSubmatch(text, -1) {
		secret := groups[rule.SecretGroup]
		if first := slices.IndexFunc(groups[1:], func(g string) bool { return g != "" }); rule.SecretGroup == 0 && first >= 0 {
			secret = groups[1+first]
		}
		if entropy(secret) > rule.Entropy && !allowed(slices.Concat(gitleaks().Allowlists, rule.Allowlists), secret, groups[0]) {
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
