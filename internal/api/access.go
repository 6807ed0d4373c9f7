package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// access is what a route needs of its caller.
type access int

const (
	public access = iota // shows no user data
	reads
	writes
)

// Keys are the API keys that a server accepts. Only their hashes are kept.
type Keys []key

type key struct {
	hash     [sha256.Size]byte
	readOnly bool
}

// ParseKeys reads keys, each KEY or KEY:read, between commas or on lines of their own.
// A line that starts with # is a comment. No error quotes a key.
func ParseKeys(text string) (Keys, error) {
	var keys Keys
	for line := range strings.Lines(strings.TrimPrefix(text, byteOrderMark)) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for entry := range strings.SplitSeq(line, ",") {
			if entry = strings.TrimSpace(entry); entry == "" {
				continue
			}
			secret, readOnly := strings.CutSuffix(entry, ":read")
			if secret == "" || strings.ContainsAny(secret, ": \t") {
				return nil, fmt.Errorf("API key %d is not KEY or KEY:read, where KEY has no colon or space", len(keys)+1)
			}
			if keys.find(secret) != nil {
				return nil, fmt.Errorf("API key %d repeats an earlier one", len(keys)+1)
			}
			keys = append(keys, key{hash: sha256.Sum256([]byte(secret)), readOnly: readOnly})
		}
	}
	return keys, nil
}

// find compares a secret with every key, in constant time.
func (keys Keys) find(secret string) (found *key) {
	hash := sha256.Sum256([]byte(secret))
	for i := range keys {
		if subtle.ConstantTimeCompare(hash[:], keys[i].hash[:]) == 1 {
			found = &keys[i]
		}
	}
	return found
}

func (s *Server) authorise(x *exchange, needs access) error {
	switch {
	case s.config.LocalOnly && !IsLoopback(x.r.Host):
		return refuse(http.StatusForbidden, "foreign_host",
			"this server has no API keys, so it answers only as localhost; start it with --api-keys to reach it by another name")
	case needs == public:
		return nil
	case len(s.config.Keys) == 0:
		return s.checkOrigin(x.r)
	}
	scheme, secret, _ := strings.Cut(x.r.Header.Get("Authorization"), " ")
	if x.caller = s.config.Keys.find(strings.TrimSpace(secret)); x.caller == nil || !strings.EqualFold(scheme, "Bearer") {
		x.w.Header().Set("WWW-Authenticate", "Bearer")
		return refuse(http.StatusUnauthorized, "unauthorized", "send a valid API key, as the header Authorization: Bearer KEY")
	}
	if needs == writes && x.caller.readOnly {
		return refuse(http.StatusForbidden, "read_only_key", "this API key may read and predict, but not change anything")
	}
	return nil
}

// checkOrigin keeps other sites' pages from using a keyless server through a visitor's browser.
// Every request is judged as a POST would be, since even a GET computes and shows data.
func (s *Server) checkOrigin(r *http.Request) error {
	asPost := http.Request{Method: http.MethodPost, Host: r.Host, URL: r.URL, Header: r.Header}
	if s.origins.Check(&asPost) != nil {
		return refuse(http.StatusForbidden, "cross_site", "this server has no API keys, so it refuses requests from other sites' pages")
	}
	return nil
}

// IsLoopback reports whether a host, with or without a port, can only mean this machine.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if address, err := netip.ParseAddr(name); err == nil {
		return address.IsLoopback()
	}
	return strings.EqualFold(strings.TrimSuffix(name, "."), "localhost")
}
