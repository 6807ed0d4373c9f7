package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations/*.sql
var migrations embed.FS

// migrate applies gpserver's migrations and River's, unless a newer gpserver has been here.
func (s *Store) migrate(ctx context.Context) error {
	unlock, err := s.lockSchema(ctx)
	if err != nil {
		return fmt.Errorf("lock the schema: %w", err)
	}
	defer unlock()
	// SQLite has no such lock. Each step is a transaction, so the process that loses a race only has to look again.
	const tries = 10
	for try := 1; ; try++ {
		if err := s.applyMigrations(ctx); err == nil || s.dialect.remote || try == tries {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (s *Store) applyMigrations(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(s.dialect.name, s.writers, files, goose.WithTableName("gpserver_migrations"))
	if err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the store's version: %w", err)
	}
	if found > known {
		return fmt.Errorf("the store was written by a newer gpserver (schema %d; this one knows up to %d): upgrade gpserver", found, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the store: %w", err)
	}

	jobs, err := rivermigrate.New(s.jobs, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := jobs.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return fmt.Errorf("migrate the job queue: %w", err)
	}
	return nil
}

// lockSchema makes replicas that start together migrate one after another.
func (s *Store) lockSchema(ctx context.Context) (unlock func(), err error) {
	if !s.dialect.remote {
		return func() {}, nil
	}
	const retrySeconds, retries = 1, 600
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(retrySeconds, retries))
	if err != nil {
		return nil, err
	}
	conn, err := s.writers.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if err := locker.SessionLock(ctx, conn); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return func() {
		_ = locker.SessionUnlock(ctx, conn) // this fails only with the session, whose end frees the lock
		_ = conn.Close()
	}, nil
}
