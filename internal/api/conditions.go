package api

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"gpserver/internal/model/gp"
	"gpserver/internal/service"
)

const longestIdempotencyKey = 255

// countOnce applies a change's Idempotency-Key. The fingerprint is of what was read, not of the bytes that were sent,
// because a retry may have another form boundary, compression or ?wait=.
func (x *exchange) countOnce(options url.Values, content []byte) error {
	given := x.r.Header.Get("Idempotency-Key")
	if given == "" {
		return nil
	}
	if len(given) > longestIdempotencyKey {
		return gp.Errorf(gp.Malformed, "invalid_idempotency_key", "Idempotency-Key may have up to %d characters", longestIdempotencyKey)
	}
	var caller []byte
	if x.caller != nil {
		caller = x.caller.hash[:]
	}
	options.Del("wait")
	x.call.SetOnce(service.Once{
		Key:         digest(caller, []byte(x.r.Method), []byte(x.r.URL.Path), []byte(given)),
		Fingerprint: digest([]byte(options.Encode()), content),
	})
	return nil
}

func digest(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:", len(part))
		hash.Write(part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// precondition reads If-Match and If-None-Match: *. A tag may lack its quotes,
// as shells leave it, or be weak, as a proxy that compresses makes it.
func (x *exchange) precondition() service.Precondition {
	condition := service.Precondition{Absent: x.r.Header.Get("If-None-Match") == "*"}
	tags := x.r.Header.Values("If-Match")
	condition.Exists = len(tags) > 0
	if !condition.Exists || tags[0] == "*" {
		return condition
	}
	condition.Versions = []int64{}
	for tag := range strings.SplitSeq(strings.Join(tags, ","), ",") {
		tag = strings.Trim(strings.TrimPrefix(strings.TrimSpace(tag), "W/"), `"`)
		if version, err := strconv.ParseInt(tag, 10, 64); err == nil {
			condition.Versions = append(condition.Versions, version)
		}
	}
	return condition
}

func (x *exchange) setETag(version int64) { x.w.Header().Set("ETag", fmt.Sprintf(`"%d"`, version)) }
