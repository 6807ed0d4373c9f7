// Package pgtest runs a throw-away PostgreSQL cluster for tests, from the installed binaries.
package pgtest

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // registers the driver

	"gpserver/internal/need" //nolint:depguard // only tests import this package
)

// Cluster is a PostgreSQL server on a loopback port of its own.
type Cluster struct {
	t         testing.TB
	bin, dir  string
	port      int
	databases atomic.Int64
}

// Start starts a cluster that lasts as long as the test. It skips the test where PostgreSQL is not installed.
func Start(t testing.TB) *Cluster {
	t.Helper()
	c := &Cluster{t: t, bin: filepath.Dir(need.Tool(t, "pg_ctl", "/usr/lib/postgresql/*/bin")), port: need.Port(t)}
	// The folder of t.TempDir is closed to the user that runs the server when the test runs as root.
	dir, err := os.MkdirTemp("", "pgtest")
	if err != nil {
		t.Fatal(err)
	}
	c.dir = dir
	t.Cleanup(func() {
		_ = c.command("pg_ctl", "stop", "--mode", "immediate").Run() // it may have been left stopped
		_ = os.RemoveAll(dir)
	})
	if os.Geteuid() == 0 {
		c.run(exec.Command("chown", unprivileged, dir))
	}
	c.run(c.command("initdb", "--auth", "trust", "--username", "postgres", "--encoding", "UTF8", "--no-locale", "--no-sync"))
	c.Resume()
	return c
}

// NewDatabase creates an empty database and returns its URL.
func (c *Cluster) NewDatabase() string {
	c.t.Helper()
	db, err := sql.Open("pgx", c.url("postgres"))
	if err != nil {
		c.t.Fatal(err)
	}
	defer db.Close()
	name := fmt.Sprint("test", c.databases.Add(1))
	if _, err := db.Exec("CREATE DATABASE " + name); err != nil {
		c.t.Fatal(err)
	}
	return c.url(name)
}

// Stop shuts the server down cleanly.
func (c *Cluster) Stop() { c.run(c.command("pg_ctl", "stop", "--mode", "fast")) }

// Crash ends the server without a checkpoint, so that Resume has to recover from the log.
func (c *Cluster) Crash() { c.run(c.command("pg_ctl", "stop", "--mode", "immediate")) }

// Resume starts the server after Stop or Crash, and waits until it answers.
func (c *Cluster) Resume() {
	options := fmt.Sprintf("-h 127.0.0.1 -p %d -c unix_socket_directories=", c.port)
	c.run(c.command("pg_ctl", "start", "--wait", "--log", filepath.Join(c.dir, "server.log"), "-o", options))
}

func (c *Cluster) url(database string) string {
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/%s?sslmode=disable", c.port, database)
}

// unprivileged is the user that runs the server in place of root, whom PostgreSQL refuses.
const unprivileged = "nobody"

func (c *Cluster) command(tool string, args ...string) *exec.Cmd {
	line := append([]string{filepath.Join(c.bin, tool), "--pgdata", c.dir}, args...)
	if os.Geteuid() == 0 {
		line = append([]string{"runuser", "--user", unprivileged, "--"}, line...)
	}
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir = c.dir
	return cmd
}

func (c *Cluster) run(cmd *exec.Cmd) {
	c.t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		c.t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}
