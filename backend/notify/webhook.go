package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/version"
)

// webhook holds secrets. No error or result quotes them, nor the server's answer, which may echo them.
type webhook struct {
	url    *url.URL
	token  string
	format format
}

func (s *Service) webhook(ctx context.Context, t target) (hook webhook, err error) {
	if hook.format = formats[t.Type]; hook.format == nil {
		return hook, fault.New(fault.Usage, "a target's type is webhook, ntfy, slack or command")
	}
	address, err := s.resolve(ctx, t.Address)
	if err != nil {
		return hook, err
	} else if hook.token, err = s.resolve(ctx, t.Token); err != nil {
		return hook, err
	}
	unprintable := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	hook.url, err = url.Parse(address)
	switch {
	case err != nil || hook.url.Scheme != "http" && hook.url.Scheme != "https" || hook.url.Hostname() == "" || strings.ContainsFunc(address, unprintable):
		return hook, fault.New(fault.Usage, "the URL must start with https:// or http://, name a host and have no spaces; or give the whole of it as '$VARIABLE'")
	case strings.Contains(t.Address, "/$"):
		return hook, fault.New(fault.Usage, "a variable cannot be a part of the URL; put the whole URL in it, or write a real $ as %%24")
	case t.Type == "ntfy" && strings.Trim(hook.url.Path, "/") == "":
		return hook, fault.New(fault.Usage, "the URL names no topic; give it as https://SERVER/TOPIC")
	case strings.ContainsFunc(hook.token, unprintable):
		return hook, fault.New(fault.Usage, "the token has a space or a control character; give it alone, without the word Bearer")
	}
	return hook, nil
}

// resolve looks a value up if it is $VARIABLE.
func (s *Service) resolve(ctx context.Context, value string) (string, error) {
	name, is := environ.Reference(value)
	if !is {
		return value, nil
	}
	env, err := s.Env(ctx)
	if value = strings.TrimSpace(env.Get(name)); err == nil && value == "" {
		err = fault.New(fault.Failed, "$%s is not set in your login shell; export it in your shell's profile, which Belay reads again within a minute", name)
	}
	return value, err
}

func (w webhook) post(ctx context.Context, n notice, limit time.Duration) result {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	body, header := w.format(n)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url.String(), bytes.NewReader(body))
	if err != nil {
		return result{status: wire.NotifyRefused, detail: "the URL cannot be used"}
	}
	request.Header = header
	header.Set("User-Agent", "Belay/"+version.Version)
	header.Set("Belay-Delivery", n.Delivery)
	if w.token != "" {
		header.Set("Authorization", "Bearer "+w.token)
	} else if user := w.url.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	// A bare transport follows no redirect and uses no proxy, so only the owner's address is reached.
	response, err := (&http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10}).RoundTrip(request)
	if err != nil {
		return result{status: wire.NotifyFailed, detail: whyUnreachable(err, limit)}
	}
	defer response.Body.Close()
	return resultOf(response, clock.Now())
}

func resultOf(response *http.Response, now time.Time) result {
	code := response.StatusCode
	r := result{status: wire.NotifyRefused, detail: strings.TrimSpace(fmt.Sprintf("the server answered %d %s", code, http.StatusText(code)))}
	switch {
	case code/100 == 2:
		r.status = wire.NotifySent
	case code/100 == 3:
		r.detail += ", and Belay follows no redirect"
	case code >= 500, code == http.StatusRequestTimeout, code == http.StatusTooEarly, code == http.StatusTooManyRequests:
		r.status = wire.NotifyFailed
		asked := response.Header.Get("Retry-After")
		if at, err := http.ParseTime(asked); err == nil {
			r.retryAfter = at.Sub(now)
		} else {
			seconds, _ := strconv.ParseInt(asked, 10, 32) // Nonsense gives 0, and too much gives the most.
			r.retryAfter = time.Duration(seconds) * time.Second
		}
	}
	return r
}

// whyUnreachable stands in for an error's own text, which names the address.
func whyUnreachable(err error, limit time.Duration) string {
	if _, is := errors.AsType[*net.DNSError](err); is {
		return "the host's name was not found"
	} else if _, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return "the server's certificate is not trusted, or is not for this host"
	} else if _, is := errors.AsType[tls.RecordHeaderError](err); is {
		return "the server does not speak https"
	} else if call, is := errors.AsType[*os.SyscallError](err); is {
		return call.Err.Error()
	} else if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Sprint("the server did not answer in ", limit)
	}
	return "the server gave no HTTP answer"
}
