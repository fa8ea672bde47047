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

	"github.com/danielgtaylor/huma/v2"

	"belay/backend/api/wire"
	"belay/backend/caller"
	"belay/backend/clock"
	"belay/backend/fault"
	"belay/backend/share"
)

// pass is a kind of signed, expiring proof, good on loopback alone.
// None of them reveals the owner's token, and none needs storing.
type pass struct {
	purpose string
	life    time.Duration
}

var (
	linkPass    = pass{"link", 15 * time.Minute}
	sessionPass = pass{"session", share.CookieLife}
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
	return err == nil && clock.Now().Unix() < expires && hmac.Equal([]byte(proof), []byte(s.sign(p, expires)))
}

func (s *Server) link(path string) wire.Link {
	expires := clock.Now().Add(linkPass.life).Truncate(time.Second).UTC()
	query := url.Values{"code": {s.sign(linkPass, expires.Unix())}}
	if path != "/" {
		query.Set("open", path)
	}
	return wire.Link{URL: s.URL + share.SignInPath + "?" + query.Encode(), ExpiresAt: expires}
}

// signIn exchanges a link for a cookie, and leaves the browser at an address with no secret in it.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	person, isPerson, err := s.Share.ByToken(r.Context(), query.Get("token"))
	var cookie string
	switch {
	case err != nil:
	case isPerson && overLimit(w, r, s.Share.Requests, person.Name, "requests"):
		return
	case isPerson:
		cookie, err = s.Share.SignIn(caller.With(r.Context(), caller.Caller{Person: person.Name, Role: person.Role}), query.Get("token"))
	case !share.Shared(r.Context()) && s.verify(linkPass, query.Get("code")):
		cookie = s.sign(sessionPass, clock.Now().Add(sessionPass.life).Unix())
	default:
		s.refuseLink(w, r)
		return
	}
	if err != nil {
		writeProblem(w, s.problemFor(r.Context(), err))
		return
	}
	setCookie(w, r, cookie, share.CookieLife)
	path, err := boardPath(query.Get("open"))
	if err != nil {
		path = "/"
	}
	http.Redirect(w, r, path, http.StatusSeeOther)
}

// boardPath takes an agent's name or a path, and gives a path that no browser reads as another site's.
func boardPath(place string) (string, error) {
	if place == "" {
		return "/", nil
	} else if place[0] != '/' {
		return "/agents/" + url.PathEscape(place), nil
	}
	parsed, err := url.Parse(place)
	if err != nil || strings.HasPrefix(place, "//") || strings.Contains(parsed.Path, `\`) {
		return "", fault.New(fault.Usage, "%q is not a path on the board; give an agent's name, or a path such as /cards/7", place)
	}
	return parsed.String(), nil
}

func (s *Server) signOutRoute() {
	o := op{"POST", "/signout", anyPerson, "signOut", "Sign this browser out"}
	operation := s.declare(o)
	operation.Responses = map[string]*huma.Response{"204": {Description: "No Content"}}
	s.api.OpenAPI().AddOperation(&operation)
	s.stream(o, func(w http.ResponseWriter, r *http.Request) error {
		if err := s.Share.SignOut(r.Context(), cookieOf(r)); err != nil {
			return err
		}
		s.review()
		setCookie(w, r, "", -time.Second)
		w.WriteHeader(http.StatusNoContent)
		return nil
	})
}

func (s *Server) identifyBrowser(r *http.Request) (caller.Caller, error) {
	if !share.Shared(r.Context()) && s.verify(sessionPass, cookieOf(r)) {
		return caller.Caller{Role: wire.RoleOwner, Cookie: true}, nil
	}
	person, _, err := s.Share.ByCookie(r.Context(), cookieOf(r))
	return caller.Caller{Person: person.Name, Role: person.Role, Cookie: true}, err
}

// Browsers share a host's cookies between its ports, so each listener names its own. The prefix keeps other hosts from setting it.
func cookieName(r *http.Request) string {
	name := "belay-" + (&url.URL{Host: r.Host}).Port()
	if r.TLS != nil {
		return "__Host-" + name
	}
	return name
}

func cookieOf(r *http.Request) string {
	if cookie, err := r.Cookie(cookieName(r)); err == nil {
		return cookie.Value
	}
	return ""
}

// Lax, since a strict cookie would not follow the redirect of a link that was opened from another site.
func setCookie(w http.ResponseWriter, r *http.Request, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // It is Secure wherever there is TLS.
		Name: cookieName(r), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteLaxMode,
	})
}
