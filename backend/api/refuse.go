package api

import (
	"fmt"
	"html"
	"math"
	"net/http"
	"strconv"
	"strings"

	"belay/backend/clock"
	"belay/backend/share"
)

const askForLink = "Ask the board's owner for a link."

// refuseStranger answers a request that does not say who sent it, or says it wrongly.
func (s *Server) refuseStranger(w http.ResponseWriter, r *http.Request) {
	hasToken, shared := r.Header.Get("Authorization") != "", share.Shared(r.Context())
	if (hasToken || cookieOf(r) != "") && s.failedTooOften(w, r) {
		return
	}
	switch {
	case hasToken && shared:
		unauthenticated(w, r, "this token is not valid; it may have been replaced or removed, so ask the board's owner for a new one")
	case hasToken:
		unauthenticated(w, r, "this token is not valid; `belay token` prints the owner's")
	case isAPI(r) && shared:
		unauthenticated(w, r, "this request is not signed in; open your link, or send your token as `Authorization: Bearer TOKEN`")
	case isAPI(r):
		unauthenticated(w, r, "this request has no token; send the one that `belay token` prints, as `Authorization: Bearer TOKEN`")
	case shared:
		unauthenticated(w, r, "This browser is not signed in to Belay. "+askForLink)
	default:
		unauthenticated(w, r, "This browser is not signed in to Belay. Run `belay open`, or `belay open --print` for a link.")
	}
}

func (s *Server) refuseLink(w http.ResponseWriter, r *http.Request) {
	if !share.Shared(r.Context()) {
		unauthenticated(w, r, "This link has expired, or is not from this Belay. Run `belay open` for a new one.")
	} else if !s.failedTooOften(w, r) {
		unauthenticated(w, r, "This link has been replaced or removed, or is not from this Belay. "+askForLink)
	}
}

// failedTooOften counts a failure. Only a bad token is ever held up, so a stranger cannot lock out anyone at the same address.
func (s *Server) failedTooOften(w http.ResponseWriter, r *http.Request) bool {
	return share.Shared(r.Context()) && overLimit(w, r, s.Share.Failures, share.Peer(r.RemoteAddr), "failed attempts to sign in")
}

// overLimit takes a turn, and answers the request if there is none.
func overLimit(w http.ResponseWriter, r *http.Request, limiter *share.Limiter, key, what string) bool {
	seconds := int(math.Ceil(limiter.Take(key, clock.Now()).Seconds()))
	if seconds > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
		refuse(w, r, &problem{Status: http.StatusTooManyRequests, Kind: "rate-limited", Detail: fmt.Sprintf("too many %s; try again in %d s", what, seconds)})
	}
	return seconds > 0
}

func unauthenticated(w http.ResponseWriter, r *http.Request, why string) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	refuse(w, r, &problem{Status: http.StatusUnauthorized, Kind: "unauthenticated", Detail: why})
}

// refuse gives a browser's page a sentence, and a program JSON.
func refuse(w http.ResponseWriter, r *http.Request, p *problem) {
	switch {
	case isAPI(r):
		writeProblem(w, p)
	case strings.Contains(r.Header.Get("Accept"), "text/html"):
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(p.Status)
		fmt.Fprintf(w, refusalPage, html.EscapeString(p.Detail))
	default:
		http.Error(w, p.Detail, p.Status)
	}
}

// A phone draws plain text too small to read.
const refusalPage = `<!doctype html><html lang="en"><title>Belay</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<main style="max-width: 26rem; margin: 20vh auto; font: 1rem/1.5 system-ui; text-align: center">
<h1 style="font-size: 1.25rem">Sign in to Belay</h1><p>%s</p></main>`
