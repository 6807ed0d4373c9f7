package e2e

import (
	"net/http"
	"path/filepath"
	"testing"

	"gpserver/internal/need"
	"gpserver/internal/store/pgtest"
)

// These tests run the commands of docs/operations.md.

func TestABackupOfSQLiteRestores(t *testing.T) {
	sqlite := need.Tool(t, "sqlite3")
	server := Start(t)
	fitSine(t, server.Client)
	Run(t, server.Dir, sqlite, "gpserver.db", "VACUUM INTO 'backup.db'")
	server.Must(t, "PUT", "/models/later", interpolating(1), nil)

	checkRestored(t, Start(t, "--store", filepath.Join(server.Dir, "backup.db")))
}

func TestABackupOfPostgreSQLRestores(t *testing.T) {
	database := pgtest.Start(t)
	dump, restore := need.Tool(t, "pg_dump"), need.Tool(t, "pg_restore")
	old, empty, file := database.NewDatabase(), database.NewDatabase(), filepath.Join(t.TempDir(), "gpserver.dump")
	server := Start(t, "--store", old)
	fitSine(t, server.Client)
	Run(t, ".", dump, "--format=custom", "--file", file, old)
	server.Must(t, "PUT", "/models/later", interpolating(1), nil)

	Run(t, ".", restore, "--no-owner", "--single-transaction", "--dbname", empty, file)
	checkRestored(t, Start(t, "--store", empty))
}

func checkRestored(t *testing.T, server *Server) {
	t.Helper()
	checkSine(t, server.Client)
	if reply, err := server.Do("GET", "/models/later", nil); reply.Status != http.StatusNotFound {
		t.Errorf("a model from after the backup gave %s (error: %v)", reply, err)
	}
	server.Must(t, "PUT", "/models/later", interpolating(2), nil)
}
