package service

import (
	"errors"
	"regexp"

	"github.com/google/uuid"

	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$`)

// newID returns a UUID that sorts after the earlier ones.
func newID() string { return uuid.Must(uuid.NewV7()).String() }

// parseRef reads an id or a name. It reports false for text that is neither.
func parseRef(text string) (store.Ref, bool) {
	const hyphenated = 36
	if len(text) == hyphenated {
		if id, err := uuid.Parse(text); err == nil {
			return store.Ref{ID: id.String()}, true
		}
	}
	return store.Ref{Name: text}, namePattern.MatchString(text)
}

func invalidName(name string) *gp.Error {
	return gp.Errorf(gp.Invalid, "invalid_name", "%s cannot be a name: use up to 63 letters, digits, dots, "+
		"underscores and hyphens, start with a letter or digit, and do not use a UUID", gp.Quote(name))
}

// find reads the record that text names. kind says what it is, in the error if there is none.
func find[T any](kind, text string, read func(store.Ref) (T, error)) (found T, err error) {
	if ref, valid := parseRef(text); valid {
		if found, err = read(ref); !errors.Is(err, store.ErrNotFound) {
			return found, err
		}
	}
	return found, notFound(kind, text)
}

func notFound(kind, text string) error {
	return gp.Errorf(gp.NotFound, kind+"_not_found", "there is no %s with the id or name %s", kind, gp.Quote(text))
}
