package api

import (
	"cmp"
	"math/rand/v2"
	"time"

	"github.com/go-json-experiment/json"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/service"
)

// The fields that several requests embed.

const (
	defaultWait  = 25 * time.Second
	longestWait  = 300
	defaultLimit = 100
	largestLimit = 1000
)

type waiting struct {
	Wait *float64 `json:"wait"`
}

func (w waiting) duration(otherwise time.Duration) (time.Duration, error) {
	if w.Wait == nil {
		return otherwise, nil
	}
	if *w.Wait < 0 || *w.Wait > longestWait {
		return 0, gp.Errorf(gp.Invalid, "invalid_wait", "wait must be from 0 to %d seconds, not %g", longestWait, *w.Wait).At("/wait")
	}
	return time.Duration(*w.Wait * float64(time.Second)), nil
}

type levelled struct {
	Level probability `json:"level"`
}

func (l levelled) level() float64 { return cmp.Or(float64(l.Level), model.DefaultLevel) }

// probability is 0 only where it was not given.
type probability float64

func (p *probability) UnmarshalJSON(text []byte) error {
	var given *float64
	if json.Unmarshal(text, &given) != nil || given != nil && (*given <= 0 || *given >= 1) {
		return gp.Errorf(gp.Invalid, "invalid_level", "level must be a number between 0 and 1, such as 0.95, not %s", shorten(string(text))).At("/level")
	}
	*p = probability(valueOr(given, 0))
	return nil
}

// page reads the query of a list.
func (x *exchange) page() (service.Page, error) {
	var request struct {
		Limit *int   `json:"limit"`
		After string `json:"after"`
	}
	if err := x.decode(&request); err != nil {
		return service.Page{}, err
	}
	limit := valueOr(request.Limit, defaultLimit)
	if limit < 1 || limit > largestLimit {
		return service.Page{}, gp.Errorf(gp.Invalid, "invalid_limit", "limit must be from 1 to %d, not %d", largestLimit, limit).At("/limit")
	}
	return service.Page{After: request.After, Limit: limit}, nil
}

// checkName refuses a name in a PUT's body that is not the one in its path.
func (x *exchange) checkName(given *string) error {
	if given != nil && *given != x.ref {
		return gp.Errorf(gp.Invalid, "invalid_name", "name differs from the name in the path; leave it out").At("/name")
	}
	return nil
}

// seedOr chooses any missing seed from the whole numbers that a client's float64 holds exactly.
func seedOr(given *uint64) uint64 { return valueOr(given, rand.Uint64N(1<<53)) }

func valueOr[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}

// nullable returns nil, which is written as null, for empty text.
func nullable(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
