package service

import (
	"errors"
	"regexp"
	"slices"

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

// Precondition limits a change to some states of its model. The zero value allows any.
type Precondition struct {
	Exists   bool    // the model must exist
	Versions []int64 // if not nil, its version must be one of these
	Absent   bool    // the model must not exist
}

// check tests a model, which is the zero value if there is none.
func (p Precondition) check(m store.Model) error {
	const code = "version_mismatch"
	switch exists := m.ID != ""; {
	case !exists && p.Exists:
		return gp.Errorf(gp.Precondition, code, "If-Match needs a model that exists, and this one does not")
	case exists && p.Absent:
		return gp.Errorf(gp.Precondition, code, "If-None-Match forbids replacing this model, which exists")
	case exists && p.Versions != nil && !slices.Contains(p.Versions, m.Version):
		return gp.Errorf(gp.Precondition, code, "the model is at version %d, which If-Match does not name; read it again", m.Version)
	}
	return nil
}

// Page asks for one stretch of a list that is ordered by id.
type Page struct {
	After string // the cursor of the page before; empty for the first
	Limit int
}

// paginate reads a page, and returns the cursor of the next one, which is empty after the last.
func paginate[T any](page Page, id func(T) string, read func(after string, limit int) ([]T, error)) ([]T, string, error) {
	after, _ := parseRef(page.After)
	if page.After != "" && after.ID == "" {
		return nil, "", gp.Errorf(gp.Invalid, "invalid_cursor", "after must be the next of an earlier page, not %s", gp.Quote(page.After))
	}
	items, err := read(after.ID, page.Limit+1)
	if err != nil || len(items) <= page.Limit {
		return items, "", err
	}
	return items[:page.Limit], id(items[page.Limit-1]), nil
}
