package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"gpserver/internal/api"
	"gpserver/internal/express"
	"gpserver/internal/linalg"
	"gpserver/internal/service"
	"gpserver/internal/service/budget"
	"gpserver/internal/store"
)

const (
	headerTimeout = 10 * time.Second
	// unreadTimeout ends a body that no handler reads. Handlers set their own deadlines by the client's pace.
	unreadTimeout = 30 * time.Second
	// idleTimeout is longer than a load balancer's, so that it is never the server that closes a connection about to be used.
	idleTimeout = 11 * time.Minute
	// drainTimeout lets the longest call that is not a fit finish.
	drainTimeout = 90 * time.Second
)

type serveCommand struct{}

// Run serves until SIGINT or SIGTERM. A second signal ends the process at once.
func (serveCommand) Run(s *settings) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	log := slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: s.LogLevel}))

	keys, err := s.keys()
	if err != nil {
		return err
	}
	memory, err := s.memory()
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, s.Store, log)
	if err != nil {
		return err
	}
	defer db.Close()
	// The port opens after the store, so that a proxy tries another replica in place of waiting for this one.
	listener, err := net.Listen("tcp", s.Listen)
	if err != nil {
		return fmt.Errorf("%w; --listen chooses another address", err)
	}
	defer listener.Close()

	registry := newRegistry()
	svc, err := service.Start(service.Config{Store: db, Budget: budget.ForProcess(memory), Metrics: registry, Log: log})
	if err != nil {
		return err
	}
	defer svc.Close()
	handler := api.New(api.Config{Service: svc, Keys: keys, LocalOnly: len(keys) == 0 && !s.NoAuth, Metrics: registry, Log: log})

	log.Info("listening", "url", "http://"+listener.Addr().String(), "version", buildVersion(), "store", db.Kind(),
		"instruction_set", linalg.InstructionSet(), "memory", humanize.IBytes(uint64(memory)), "api_keys", len(keys))
	return serveUntil(ctx, listener, handler, log, func() {
		handler.Retire()
		time.Sleep(s.ShutdownDelay)
		svc.Drain()
	})
}

// serveUntil serves until ctx ends and retire has returned, and then lets the open requests finish.
func serveUntil(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger, retire func()) error {
	server := express.New(&http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, ReadTimeout: unreadTimeout, IdleTimeout: idleTimeout,
		MaxHeaderBytes: 128 << 10, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}, api.Quick)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("shutting down")
	retire()
	draining, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if err := server.Shutdown(draining); err != nil {
		log.Warn("closed the requests that were still open")
	}
	return nil
}

func newRegistry() *prometheus.Registry {
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "gpserver_build_info", Help: "The version, and the instruction set in use. Always 1.",
		ConstLabels: prometheus.Labels{"version": buildVersion(), "instruction_set": linalg.InstructionSet()},
	})
	build.Set(1)
	registry := prometheus.NewRegistry()
	registry.MustRegister(build, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return registry
}
