// Package service holds the use cases: fitting, predicting and appending, on any of several
// replicas that share one store, within one budget of memory and processor time.
package service

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/riverqueue/river"

	"gpserver/internal/model"
	"gpserver/internal/service/budget"
	"gpserver/internal/store"
	"gpserver/internal/study"
)

// Config holds what a Service is built from.
type Config struct {
	Store   *store.Store
	Budget  *budget.Budget
	Metrics prometheus.Registerer
	Log     *slog.Logger
	Lease   time.Duration // how long a fit may go without a sign of life; 0 means 15 s
}

// Service is one replica.
type Service struct {
	store   *store.Store
	budget  *budget.Budget
	log     *slog.Logger
	lease   time.Duration
	metrics *metrics
	jobs    *river.Client[*sql.Tx]

	lanes       map[string]slots // for fits
	requests    slots            // for other heavy work
	cache       cache
	turns       turns // whoever has a model's turn may change its entry in the cache
	memo        study.Memo
	runs        sync.Map
	heads       batcher[store.Ref, struct{}, store.Head]
	predictions batcher[*model.Model, model.Query, *model.Batch]

	open, taking context.Context // they end at Close and at Drain
	close, drain context.CancelFunc
	spawning     sync.RWMutex
	background   sync.WaitGroup
}

// Start returns a running service. The caller closes the store after the service.
func Start(config Config) (*Service, error) {
	s := &Service{
		store:    config.Store,
		budget:   config.Budget,
		log:      config.Log,
		lease:    config.Lease,
		lanes:    map[string]slots{shortLane: make(slots, 2*cores), longLane: make(slots, 2)},
		requests: make(slots, 2*cores),
		cache:    cache{budget: config.Budget, entries: map[string]*Loaded{}},
	}
	if s.lease == 0 {
		s.lease = 15 * time.Second
	}
	s.metrics = newMetrics(config.Metrics, s)
	s.heads.run, s.predictions.run = s.readHead, s.predictTogether
	s.open, s.close = context.WithCancel(context.Background())
	s.taking, s.drain = context.WithCancel(s.open)
	if err := s.startQueue(); err != nil {
		s.close()
		return nil, fmt.Errorf("start the job queue: %w", err)
	}
	s.every(warmInterval, "warm changed models", s.warm)
	s.every(s.lease/8, "recover fits", s.recoverFits)
	s.every(time.Minute, "tidy up", s.tidy)
	return s, nil
}

// Ready reports whether the store answers.
func (s *Service) Ready(ctx context.Context) error { return s.store.Ping(ctx) }

// Drain hands the running fits back to the queue, and answers the callers that wait for a fit.
// Every call still works afterwards, but new fits are left to other replicas.
func (s *Service) Drain() { s.drain() }

// Close drains the service and waits for its background work to end.
func (s *Service) Close() {
	s.spawning.Lock()
	s.close()
	s.spawning.Unlock()
	<-s.jobs.Stopped()
	s.background.Wait()
}

// spawn runs work in a goroutine for which Close waits.
func (s *Service) spawn(work func()) {
	s.spawning.RLock()
	defer s.spawning.RUnlock()
	if s.open.Err() != nil {
		go work() // it finds its context ended, and only cleans up
		return
	}
	s.background.Go(work)
}

// every repeats a chore until the service drains. Of a series of failures, it logs the first.
func (s *Service) every(interval time.Duration, name string, chore func(context.Context) error) {
	s.spawn(func() {
		failing := false
		for sleep(s.taking, interval) {
			err := chore(s.taking)
			if err != nil && !failing && s.taking.Err() == nil {
				s.log.Warn("cannot "+name, "error", err)
			}
			failing = err != nil
		}
	})
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}

// guard turns a panic into an error, so that a fault in one model does not end the process.
func guard[T any](work func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
