package share

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"belay/backend/fault"
	"belay/backend/files"
)

const (
	largestPEM  = 1 << 20
	dateAndTime = "2 Jan 2006 15:04"
)

// pair is a certificate and its key, as their files last held them whole.
type pair struct {
	certFile, keyFile string
	current           atomic.Pointer[tls.Certificate]

	mu              sync.Mutex
	certPEM, keyPEM []byte
}

func (p *pair) leaf() *x509.Certificate { return p.current.Load().Leaf }

func (p *pair) covers(host string) bool { return p.leaf().VerifyHostname(host) == nil }

// renew reads the files again. Unless they hold a good pair, the last one stays.
func (p *pair) renew() (isNew bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.certFile == "" || p.keyFile == "" {
		return false, fault.New(fault.Refused, "%s is half a pair; give both --tls-cert and --tls-key, or set both BELAY_TLS_CERT and BELAY_TLS_KEY", p.certFile+p.keyFile)
	}
	certPEM, errCert := readPEM("certificate", p.certFile)
	keyPEM, errKey := readPEM("key", p.keyFile)
	if err := cmp.Or(errCert, errKey); err != nil {
		return false, err
	} else if bytes.Equal(certPEM, p.certPEM) && bytes.Equal(keyPEM, p.keyPEM) {
		return false, p.checkDates(p.leaf())
	}
	loaded, err := tls.X509KeyPair(certPEM, keyPEM)
	if err == nil && len(loaded.Certificate) != bytes.Count(certPEM, []byte("-----BEGIN CERTIFICATE-----")) {
		err = errors.New("the chain is cut short")
	}
	if err != nil {
		return false, fault.New(fault.Refused, "%s and %s are not a pair (%s); give a PEM certificate and its own key, with no passphrase",
			p.certFile, p.keyFile, strings.TrimPrefix(err.Error(), "tls: "))
	} else if err := p.checkDates(loaded.Leaf); err != nil {
		return false, err
	}
	p.certPEM, p.keyPEM = certPEM, keyPEM
	p.current.Store(&loaded)
	return true, nil
}

func (p *pair) checkDates(leaf *x509.Certificate) error {
	if time.Now().After(leaf.NotAfter) {
		return fault.New(fault.Refused, "the certificate %s expired on %s; renew it", p.certFile, leaf.NotAfter.Local().Format(dateAndTime))
	} else if time.Now().Before(leaf.NotBefore) {
		return fault.New(fault.Refused, "the certificate %s is not valid until %s; check this machine's clock", p.certFile, leaf.NotBefore.Local().Format(dateAndTime))
	}
	return nil
}

func readPEM(what, path string) (text []byte, err error) {
	info, err := os.Stat(path)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > largestPEM) { // Reading a pipe might never end.
		return nil, fault.New(fault.Refused, "the %s %s is not a PEM file of at most %d MiB; check the path", what, path, largestPEM>>20)
	} else if err == nil {
		text, err = files.ReadText(path)
	}
	if err != nil {
		return nil, fault.New(fault.Refused, "the %s %s cannot be read (%w); check the path and its permissions", what, path, cmp.Or(errors.Unwrap(err), err))
	} else if len(bytes.TrimSpace(text)) == 0 {
		return nil, fault.New(fault.Refused, "the %s %s is empty; write it again", what, path)
	}
	return text, nil
}
