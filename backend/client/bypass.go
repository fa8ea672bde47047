package client

import (
	"regexp"
	"strings"
	"sync"

	"belay/backend/fault"
)

// The flags and the values that switch off a client's permission checks or its sandbox. They are in lower case with
// no "-" or "_" between words, which is how each spelling of an argument is compared.
const (
	bypassFlags = `y|yolo|notsoyolo|(?:allow)?dangerously(?:skip|bypass|allow|disable)\w*|fullauto|approveforme|alwaysapprove|` +
		`autoapprove|yesalways|allowall(?:tools|paths|urls)?|trustalltools|skippermissions(?:unsafe)?|bypasspermissions|nosandbox`
	bypassValues = `yolo|bypasspermissions|dangerfullaccess|dangernosandbox|diskfullwriteaccess|fullauto|alwaysapprove|` +
		`alwaysproceed|autoreview|guardiansubagent`
)

// bypass finds a value alone, joined to a flag, or set in JSON or TOML, and not in a sentence that mentions it.
var bypass = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-(?:` + bypassFlags + `)(?:=|$)|` +
		`(?:^|^-[a-z]|[=:\[,])[\s"']*(?:` + bypassValues + `)[\s"']*(?:$|[,}\]#])|bypasshooktrust[\s"']*=[\s"']*true`)
})

// RefuseBypass refuses arguments or modes that bypass permissions in any client. It is never given a prompt.
func RefuseBypass(args []string) error {
	joiners := strings.NewReplacer("-", "", "_", "")
	for _, arg := range args {
		word := strings.ToLower(strings.Trim(arg, " \t\r\n\ufeff"))
		plain := joiners.Replace(word)
		if strings.HasPrefix(word, "-") {
			plain = "-" + plain
		}
		if bypass().MatchString(plain) {
			return fault.New(fault.Refused, "%q bypasses permissions, which a headless leg never does: remove it", arg)
		}
	}
	return nil
}
