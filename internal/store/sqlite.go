package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"
)

const sqliteReaders = 4

func connectSQLite(path string) (*Store, error) {
	if err := createPrivate(path); err != nil {
		return nil, fmt.Errorf("create the store: %w", err)
	}
	file := "file:" + url.PathEscape(filepath.ToSlash(path)) + "?_pragma=busy_timeout(10000)"
	writers, err := sqlitePool(1, file+"&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"+
		"&_pragma=foreign_keys(1)&_pragma=journal_size_limit(67108864)")
	if err != nil {
		return nil, err
	}
	readers, err := sqlitePool(sqliteReaders, file+"&_pragma=query_only(1)")
	if err != nil {
		return nil, errors.Join(err, writers.Close())
	}
	return &Store{
		Reader: Reader{db: readers, dialect: &dialect{
			name:   goose.DialectSQLite3,
			macros: strings.NewReplacer("{now}", "CAST(unixepoch('subsec') * 1000 AS INTEGER)", "{lock}", ""),
		}},
		readers: readers,
		writers: writers,
		jobs:    riversqlite.New(writers),
	}, nil
}

// createPrivate makes a new store readable by its owner alone. SQLite gives its journal the same mode.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func sqlitePool(size int, dsn string) (*sql.DB, error) {
	connector, err := sqlite.NewConnector(dsn)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db, nil
}
