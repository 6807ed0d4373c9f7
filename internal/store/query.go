package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"gpserver/internal/model/gp"
)

// ErrNotFound says that what was asked for is not in the store, or is there no longer.
var ErrNotFound = errors.New("not in the store")

var errUnavailable = gp.Errorf(gp.Busy, "store_unavailable", "the database is not available; try again shortly")

// Unavailable marks a failure of the database as one to retry, and keeps its cause for the log.
func Unavailable(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sql.ErrNoRows):
		return ErrNotFound
	default:
		return fmt.Errorf("%w: %w", errUnavailable, err)
	}
}

// Reader holds the queries that run both inside and outside a transaction.
type Reader struct {
	db interface {
		ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	}
	dialect *dialect
}

// exec runs a statement, and reports whether it changed any row.
func (t *Tx) exec(ctx context.Context, query string, args ...any) (bool, error) {
	ctx, cancel := t.dialect.bound(ctx, statementTimeout)
	defer cancel()
	result, err := t.db.ExecContext(ctx, t.dialect.macros.Replace(query), args...)
	if err != nil {
		return false, Unavailable(err)
	}
	changed, err := result.RowsAffected()
	return changed > 0, Unavailable(err)
}

// change runs a statement that must change a row, and returns ErrNotFound if it does not.
func (t *Tx) change(ctx context.Context, query string, args ...any) error {
	changed, err := t.exec(ctx, query, args...)
	if err == nil && !changed {
		return ErrNotFound
	}
	return err
}

// each calls scan for every row of a query.
func (r Reader) each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	ctx, cancel := r.dialect.bound(ctx, statementTimeout)
	defer cancel()
	rows, err := r.db.QueryContext(ctx, r.dialect.macros.Replace(query), args...)
	if err != nil {
		return Unavailable(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return Unavailable(err)
		}
	}
	return Unavailable(rows.Err())
}

// all returns the rows of a query. fields says where in a T each column goes.
func all[T any](ctx context.Context, r Reader, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var found []T
	err := r.each(ctx, func(rows *sql.Rows) error {
		found = append(found, *new(T))
		return rows.Scan(fields(&found[len(found)-1])...)
	}, query, args...)
	return found, err
}

// one returns the first row of a query, or ErrNotFound.
func one[T any](ctx context.Context, r Reader, fields func(*T) []any, query string, args ...any) (T, error) {
	return first(all(ctx, r, fields, query, args...))
}

func first[T any](found []T, err error) (T, error) {
	if err == nil && len(found) == 0 {
		err = ErrNotFound
	}
	if err != nil {
		return *new(T), err
	}
	return found[0], nil
}

// scalar is the fields function of a query with one column.
func scalar[T any](value *T) []any { return []any{value} }

// JSON is a column of JSON text. Empty is NULL.
type JSON string

// Encode returns a value as a column.
func Encode(value any) (JSON, error) {
	text, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	return JSON(text), err
}

// Decode fills a value from a column. NULL leaves it as it is.
func (j JSON) Decode(value any) error {
	if j == "" {
		return nil
	}
	return json.Unmarshal([]byte(j), value)
}

// Scan implements sql.Scanner.
func (j *JSON) Scan(column any) error {
	var text sql.NullString
	err := text.Scan(column)
	*j = JSON(text.String)
	return err
}
