package api

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"belay/backend/api/wire"
)

const signInPath = "/signin"

// pass is a kind of signed, expiring proof. None of them reveals the owner's token, and none needs storing.
type pass struct {
	purpose string
	life    time.Duration
}

var (
	linkPass    = pass{"link", 15 * time.Minute}
	sessionPass = pass{"session", 30 * 24 * time.Hour}
)

func (s *Server) sign(p pass, expires int64) string {
	stamp := strconv.FormatInt(expires, 10)
	mac := hmac.New(sha256.New, []byte(s.OwnerToken))
	mac.Write([]byte(p.purpose + " " + stamp))
	return stamp + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func (s *Server) verify(p pass, proof string) bool {
	stamp, _, _ := strings.Cut(proof, ".")
	expires, err := strconv.ParseInt(stamp, 10, 64)
	return err == nil && time.Now().Unix() < expires && hmac.Equal([]byte(proof), []byte(s.sign(p, expires)))
}

// Browsers share a host's cookies between its ports, so each daemon names its own.
func (s *Server) cookieName() string { return "belay-" + s.URL[strings.LastIndex(s.URL, ":")+1:] }

func (s *Server) link(agent string) wire.Link {
	expires := time.Now().Add(linkPass.life).Truncate(time.Second).UTC()
	query := url.Values{"code": {s.sign(linkPass, expires.Unix())}}
	if agent != "" {
		query.Set("open", agent)
	}
	return wire.Link{URL: s.URL + signInPath + "?" + query.Encode(), ExpiresAt: expires}
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	if !s.verify(linkPass, r.URL.Query().Get("code")) {
		refuseStranger(w, r, "This link has expired, or is not from this Belay. Run `belay open` for a new one.")
		return
	}
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Loopback has no TLS, so the cookie cannot be Secure.
		Name: s.cookieName(), Value: s.sign(sessionPass, time.Now().Add(sessionPass.life).Unix()), Path: "/",
		MaxAge: int(sessionPass.life.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
	target := "/"
	if agent := r.URL.Query().Get("open"); agent != "" {
		target = "/agents/" + url.PathEscape(agent)
	}
	http.Redirect(w, r, target, http.StatusSeeOther)
}
