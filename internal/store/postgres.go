package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

const (
	// Readers have a pool of their own, so that writers waiting on a lock cannot hold up predictions.
	postgresReaders = 6
	postgresWriters = 6
	connectTimeout  = 5 * time.Second
	startPatience   = time.Minute
)

func connectPostgres(ctx context.Context, url string, log *slog.Logger) (*Store, error) {
	config, err := pgx.ParseConfig(url)
	// An unescaped @ or / in a password moves part of it to where connection errors would quote it.
	if err != nil || strings.Contains(config.Host+config.Database, "@") {
		return nil, errors.New("the postgres:// URL of the store is not valid: check its options, and percent-encode the password")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	readers := postgresPool(postgresReaders, config)
	writers := postgresPool(postgresWriters, config, stdlib.OptionAfterConnect(limitIdleTransactions))
	s := &Store{
		Reader: Reader{db: readers, dialect: &dialect{
			name: goose.DialectPostgres,
			macros: strings.NewReplacer(
				"{now}", "(extract(epoch FROM statement_timestamp()) * 1000)::bigint", "{lock}", "FOR UPDATE"),
			remote: true,
		}},
		readers: readers,
		writers: writers,
		jobs:    riverdatabasesql.New(writers),
	}
	if err := awaitPostgres(ctx, writers, log); err != nil {
		return nil, errors.Join(fmt.Errorf("reach PostgreSQL: %w", err), s.Close())
	}
	return s, nil
}

func postgresPool(size int, config *pgx.ConnConfig, options ...stdlib.OptionOpenDB) *sql.DB {
	db := stdlib.OpenDB(*config, options...)
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db
}

// limitIdleTransactions keeps a replica that froze or lost its network from holding its locks.
func limitIdleTransactions(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '15s'`)
	return err
}

// awaitPostgres waits for a database that is starting beside the service. A refusal, such as of a password, is final.
func awaitPostgres(ctx context.Context, db *sql.DB, log *slog.Logger) error {
	const startingUp = "57P03"
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	for {
		err := db.PingContext(ctx)
		if refusal, refused := errors.AsType[*pgconn.PgError](err); err == nil || refused && refusal.Code != startingUp {
			return err
		}
		log.Warn("waiting for PostgreSQL", "error", err)
		select {
		case <-ctx.Done():
			return err
		case <-time.After(time.Second):
		}
	}
}
