package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const tableHead = "| Bench | What | Belay | Beside | Result | Target | Verdict |\n|---|---|---|---|---|---|---|"

// row is one line of the table. Without a target it has no verdict.
type row struct {
	what, belay, beside, result, target string
	met                                 bool
}

func (r row) line(bench string) string {
	verdict := ""
	if r.target != "" {
		verdict = map[bool]string{true: "met", false: "**missed**"}[r.met]
	}
	return "| " + strings.Join([]string{"`" + bench + "`", r.what, r.belay, r.beside, r.result, r.target, verdict}, " | ") + " |"
}

// figure is a measured value, and how to print it.
type figure struct {
	value float64
	text  string
}

func duration(d time.Duration) figure {
	if d >= time.Second {
		return figure{d.Seconds(), rounded(d.Seconds()) + " s"}
	}
	return figure{d.Seconds(), rounded(d.Seconds()*1000) + " ms"}
}

func mebibytes(mib float64) figure { return figure{mib, rounded(mib) + " MiB"} }

// rounded keeps three significant digits.
func rounded(value float64) string {
	short, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64)
	return strconv.FormatFloat(short, 'f', -1, 64)
}

// noTarget is for a ratio that is only reported.
const noTarget = 0

// ratio is a row whose target is a multiple of the peer's figure.
func ratio(what string, ours figure, peer string, theirs figure, most float64) row {
	times := ours.value / theirs.value
	r := row{what: what, belay: ours.text, beside: peer + ": " + theirs.text, result: rounded(times) + " times", met: times <= most}
	if most != noTarget {
		r.target = "at most " + rounded(most)
	}
	return r
}

// excess is a row whose target is a time on top of the peer's.
func excess(what string, ours figure, peer string, theirs figure, most time.Duration) row {
	more := time.Duration((ours.value - theirs.value) * float64(time.Second))
	r := row{what: what, belay: ours.text, beside: peer + ": " + theirs.text, target: "at most " + duration(most).text + " more", met: more <= most}
	if r.result = duration(more).text + " more"; more < 0 {
		r.result = duration(-more).text + " less"
	}
	return r
}

// limited is a row whose target is absolute.
func limited(what string, ours, most figure) row {
	return row{what: what, belay: ours.text, target: "at most " + most.text, met: ours.value <= most.value}
}
