package service

import "gpserver/internal/model/gp"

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
