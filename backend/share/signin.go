package share

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"time"

	"github.com/skip2/go-qrcode"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/secret"
	"belay/backend/store"
)

const (
	// SignInPath is where a link is exchanged for a cookie.
	SignInPath = "/signin"
	// CookieLife is how long a browser stays signed in.
	CookieLife   = 30 * 24 * time.Hour
	mostBrowsers = 100
)

func newSecret() string { return secret.TokenPrefix + rand.Text() + rand.Text() }

func (s *Service) invite(p person, token string) wire.Invitation {
	invitation := wire.Invitation{Person: p.wire(), Token: token}
	if base := s.URL(); base != "" {
		invitation.URL = new(base + SignInPath + "?token=" + token)
		const pixelsPerModule = 6
		if image, err := qrcode.Encode(*invitation.URL, qrcode.Medium, -pixelsPerModule); err == nil {
			invitation.QR = new("data:image/png;base64," + base64.StdEncoding.EncodeToString(image))
		}
	}
	return invitation
}

// ByToken finds the person that a token belongs to. While sharing is off, there is none.
func (s *Service) ByToken(ctx context.Context, token string) (wire.Person, bool, error) {
	return s.admit(ctx, `token_sha256 = ?`, agent.HashToken(token))
}

// ByCookie is ByToken for a browser.
func (s *Service) ByCookie(ctx context.Context, cookie string) (wire.Person, bool, error) {
	return s.admit(ctx, `name = (SELECT person FROM browsers WHERE cookie_sha256 = ? AND expires_at > ?)`, agent.HashToken(cookie), store.Now())
}

func (s *Service) admit(ctx context.Context, where string, args ...any) (wire.Person, bool, error) {
	p, found, err := store.One[person](ctx, s.db, `SELECT * FROM people WHERE (SELECT enabled FROM sharing) AND `+where, args...)
	return p.wire(), found, err
}

// SignIn makes a cookie for the holder of a token. The token stays good, so a chat app's preview of a link uses up nothing.
func (s *Service) SignIn(ctx context.Context, token string) (cookie string, err error) {
	cookie = newSecret()
	return cookie, s.db.Write(ctx, func(tx *store.Tx) error {
		p, found, err := store.One[person](ctx, tx, `SELECT * FROM people WHERE token_sha256 = ?`, agent.HashToken(token))
		if !found { // It has just been replaced, so the cookie is worth nothing.
			return err
		}
		tx.Exec(ctx, `INSERT INTO browsers VALUES (?, ?, ?)`, agent.HashToken(cookie), p.Name, store.At(clock.Now().Add(CookieLife)))
		tx.Exec(ctx, `DELETE FROM browsers WHERE rowid IN (SELECT rowid FROM browsers WHERE person = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)`, p.Name, mostBrowsers)
		s.log(ctx, tx, "share.signed_in", p, p.Name+"'s link was opened")
		return nil
	})
}

// SignOut makes a cookie worthless.
func (s *Service) SignOut(ctx context.Context, cookie string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if tx.Exec(ctx, `DELETE FROM browsers WHERE cookie_sha256 = ?`, agent.HashToken(cookie)) {
			s.events.Append(ctx, tx, event.Entry{Type: "share.signed_out", Text: "Signed a browser out"})
		}
		return nil
	})
}
