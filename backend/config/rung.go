package config

import (
	"strconv"
	"strings"

	"belay/backend/fault"
)

const maxModelName = 200

// Rung is one entry of an order, written LOGIN[/MODEL][@below:N|@walled-only].
type Rung struct {
	Login, Model string
	// Below allows it only while every window is known to be under this percentage. 0 means always.
	Below int
	// WalledOnly allows it only while every rung above is out.
	WalledOnly bool
}

// ParseRung checks an entry's form. Whether its login exists is for the caller to find out.
func ParseRung(text string) (rung Rung, err error) {
	target, condition, conditional := strings.Cut(strings.TrimSpace(text), "@")
	login, model, _ := strings.Cut(target, "/")
	rung.Login, rung.Model = strings.ToLower(strings.TrimSpace(login)), strings.TrimSpace(model)
	if len(rung.Model) > maxModelName {
		return rung, fault.New(fault.Usage, "a model's name has at most %d characters", maxModelName)
	} else if strings.HasPrefix(rung.Model, "-") || strings.ContainsFunc(rung.Model, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return rung, fault.New(fault.Usage, "%q is not the name of a model", rung.Model)
	}
	condition = strings.ToLower(strings.TrimSpace(condition))
	if percent, below := strings.CutPrefix(condition, "below:"); below {
		rung.Below, _ = strconv.Atoi(percent)
	}
	rung.WalledOnly = condition == "walled-only"
	if conditional && !rung.WalledOnly && condition != "always" && (rung.Below < 1 || rung.Below > 100) {
		return rung, fault.New(fault.Usage, "the condition in %q must be below:N, from 1 to 100, or walled-only", text)
	}
	return rung, nil
}
