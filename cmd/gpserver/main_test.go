package main

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func parse(t *testing.T, args ...string) *settings {
	t.Helper()
	var c command
	if _, err := kong.Must(&c, commandOptions()...).Parse(args); err != nil {
		t.Fatal(err)
	}
	return &c.Settings
}

func TestEveryFlagIsAlsoAVariable(t *testing.T) {
	t.Setenv("GPSERVER_API_KEYS", "a,b:read")
	t.Setenv("GPSERVER_LISTEN", ":1")
	t.Setenv("GPSERVER_LOG_LEVEL", "warn")
	t.Setenv("GPSERVER_VERSION", "1.2.3")
	want := settings{Listen: ":2", Store: "gpserver.db", APIKeys: "a,b:read", LogLevel: slog.LevelWarn}
	if got := parse(t, "--listen", ":2"); *got != want {
		t.Errorf("got %+v", got)
	}
}

func TestNoServerIsOpenByMistake(t *testing.T) {
	empty := filepath.Join(t.TempDir(), "keys")
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for args, allowed := range map[string]bool{
		"":                                true,
		"--listen [::1]:80":               true,
		"--listen :80":                    false,
		"--listen 0.0.0.0:80":             false,
		"--listen :80 --no-auth":          true,
		"--listen :80 --api-keys k":       true,
		"--listen :80 --api-keys ,":       false,
		"--api-keys k --no-auth":          false,
		"--api-keys-file " + empty:        false,
		"--api-keys-file " + empty + ".x": false,
	} {
		if _, err := parse(t, strings.Fields(args)...).keys(); (err == nil) != allowed {
			t.Errorf("%q gave %v", args, err)
		}
	}
}

func TestMemorySizes(t *testing.T) {
	for text, want := range map[string]int64{"512MiB": 512 << 20, "2Gi": 2 << 30, "1.5 GB": 15e8, "512": 0, "lots": 0} {
		if got, err := parse(t, "--memory", text).memory(); got != want || (err != nil) != (want == 0) {
			t.Errorf("%s gave %d and %v", text, got, err)
		}
	}
}

func TestShutdownLetsAnOpenRequestFinish(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, signal := context.WithCancel(t.Context())
	retired, stopped := make(chan struct{}), make(chan error)
	handler := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		signal()
		<-retired
		_, _ = io.WriteString(w, "ready")
	})
	go func() {
		stopped <- serveUntil(ctx, listener, handler, slog.New(slog.DiscardHandler), func() { close(retired) })
	}()

	at := &settings{Listen: listener.Addr().String()}
	if err := (healthcheckCommand{}).Run(at); err != nil {
		t.Errorf("the open request got %v", err)
	}
	if err := <-stopped; err != nil {
		t.Error(err)
	}
	if (healthcheckCommand{}).Run(at) == nil {
		t.Error("a stopped server passed the health check")
	}
}
