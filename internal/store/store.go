// Package store keeps models, their fits and their rows in SQLite or PostgreSQL, with one set of SQL.
// It holds no rules: the service composes its operations inside transactions.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/riverqueue/river/riverdriver"
)

// Store is an open database. Its own methods read what is committed; Update writes.
type Store struct {
	Reader
	readers, writers     *sql.DB
	jobs                 riverdriver.Driver[*sql.Tx]
	headByID, headByName *sql.Stmt
}

// Tx is a transaction. It reads as a Store does, and sees its own writes.
type Tx struct {
	Reader
	tx *sql.Tx
}

// Open opens a SQLite file or a postgres:// URL, and brings its schema up to date.
// No error repeats a URL, which may hold a password.
func Open(ctx context.Context, location string, log *slog.Logger) (*Store, error) {
	s, err := connect(ctx, location, log)
	if err != nil {
		return nil, err
	}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func connect(ctx context.Context, location string, log *slog.Logger) (*Store, error) {
	switch {
	case strings.HasPrefix(location, "postgres://"), strings.HasPrefix(location, "postgresql://"):
		return connectPostgres(ctx, location, log)
	case location == "", location == ":memory:", strings.Contains(location, "://"), strings.Contains(location, "password="):
		return nil, errors.New("the store must be the path of a SQLite file, or a postgres:// URL")
	default:
		return connectSQLite(location)
	}
}

func (s *Store) prepare(ctx context.Context) (err error) {
	if err = s.migrate(ctx); err != nil {
		return err
	}
	if s.headByID, err = s.readers.PrepareContext(ctx, `SELECT id, tip FROM models WHERE id = $1`); err != nil {
		return err
	}
	s.headByName, err = s.readers.PrepareContext(ctx, `SELECT id, tip FROM models WHERE name = $1`)
	return err
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.writers.Close()) }

// Kind names the database: "sqlite3" or "postgres".
func (s *Store) Kind() string { return string(s.dialect.name) }

// Jobs returns the driver by which River keeps its queue in this database.
func (s *Store) Jobs() riverdriver.Driver[*sql.Tx] { return s.jobs }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.Head(ctx, Ref{})
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// Update runs change in a transaction, which is on disk when Update returns nil.
// SQLite has one writer, so change must do no long computation.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// A caller that leaves may fail a statement, but not the commit, so the outcome is known.
	whole, cancel := s.dialect.bound(context.WithoutCancel(ctx), transactionTimeout)
	defer cancel()
	tx, err := s.begin(whole, cancel)
	if err != nil {
		return Unavailable(fmt.Errorf("begin: %w", err))
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(&Tx{Reader: Reader{db: tx, dialect: s.dialect}, tx: tx}); err != nil {
		return err
	}
	defer s.dialect.watch(cancel)()
	return Unavailable(tx.Commit())
}

func (s *Store) begin(ctx context.Context, cancel context.CancelFunc) (*sql.Tx, error) {
	defer s.dialect.watch(cancel)()
	return s.writers.BeginTx(ctx, nil)
}

// SQL returns the underlying transaction, in which River can insert a job.
func (t *Tx) SQL() *sql.Tx { return t.tx }
