package service

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"time"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

// largeFit is the size from which a fit's workspace goes back to the system at once, not minutes later.
const largeFit = 128 << 20

// run is one attempt at a fit, on this replica. It owns a slot of the fit's lane, and the memory of its call.
type run struct {
	*Call
	fit    store.Fit
	cancel context.CancelFunc
	done   chan struct{}
	result *Info // the model, if the fit became ready; it may be read after done

	mu       sync.Mutex
	progress model.Progress
}

// wait reports whether the run ended before ctx did.
func (r *run) wait(ctx context.Context) bool {
	select {
	case <-r.done:
		return true
	case <-ctx.Done():
		return false
	}
}

// launch starts a fit that is stored as running. The run takes over the call's memory, and the slot that the call took.
func (c *Call) launch(fit store.Fit, spec model.Spec, data gp.Data) *run {
	ctx, cancel := context.WithCancel(c.taking)
	r := &run{Call: &Call{Service: c.Service, hold: c.hold}, fit: fit, cancel: cancel, done: make(chan struct{})}
	c.hold = c.budget.Hold()
	r.runs.Store(fit.ID, r)
	r.metrics.runningFits.Inc()
	r.spawn(func() { r.heartbeat(ctx) })
	r.spawn(func() {
		r.execute(ctx, spec, data)
		cancel()
		r.End()
		r.lanes[fit.Lane].free()
		r.metrics.runningFits.Dec()
		r.runs.CompareAndDelete(fit.ID, r)
		close(r.done)
		if fit.Bytes > largeFit {
			debug.FreeOSMemory()
		}
	})
	return r
}

// cancelRun stops a fit that has left the store, if it runs here. Elsewhere it stops at its next heartbeat.
func (s *Service) cancelRun(fit *store.Fit) {
	if fit == nil {
		return
	}
	if r, here := s.runs.Load(fit.ID); here {
		r.(*run).cancel()
	}
}

func (r *run) execute(ctx context.Context, spec model.Spec, data gp.Data) {
	started := time.Now()
	done := makeWay()
	fitted, err := guard(func() (*model.Model, error) { return model.Fit(ctx, spec, data, r.report) })
	done()
	seconds := time.Since(started).Seconds()

	log := r.log.With("model", r.fit.ModelID, "rows", r.fit.Rows, "seconds", seconds)
	switch {
	case err == nil:
		method := fitted.Fitted().Method
		r.metrics.fitDuration.WithLabelValues(method).Observe(seconds)
		r.metrics.fitSize.WithLabelValues(method).Observe(float64(r.fit.Rows))
		log.Info("fit finished", "method", method)
		err = r.persist(ctx, func(ctx context.Context) error { return r.commit(ctx, fitted) })
	case ctx.Err() != nil:
		log.Info("fit stopped")
		err = r.persist(ctx, func(ctx context.Context) error { return r.requeue(ctx, r.fit) })
	default:
		failure, cause := explain(err)
		if cause == causeInternal {
			log = log.With("error", err)
		}
		log.Warn("fit failed", "code", failure.Code)
		err = r.persist(ctx, func(ctx context.Context) error { return r.fail(ctx, r.fit, failure, cause) })
	}
	if ignoreNotFound(err) != nil {
		log.Error("cannot record the end of a fit; it will be run again", "error", err)
	}
}

// explain returns what a caller may be told about the error of a fit, and its cause for the metrics.
func explain(err error) (*gp.Error, string) {
	if known, ok := errors.AsType[*gp.Error](err); ok {
		return known, causeInput
	}
	return gp.Errorf(gp.Invalid, CodeInternal, "the fit failed by a fault of the service, which its log describes"), causeInternal
}

func (r *run) report(progress model.Progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress = progress
}

// heartbeat renews the lease and publishes the progress, and cancels the run once it is no longer the fit's current attempt.
// It goes by a timer, because one evaluation of a large fit can outlast a lease.
func (r *run) heartbeat(ctx context.Context) {
	started, fit := time.Now(), r.fit
	for sleep(ctx, r.lease/30) {
		r.mu.Lock()
		progress := r.progress
		r.mu.Unlock()
		progress.Seconds = time.Since(started).Seconds()
		if text, err := store.Encode(progress); err == nil {
			fit.Progress = text
		}
		err := r.store.Update(ctx, func(tx *store.Tx) error { return tx.Renew(ctx, fit, r.lease) })
		if errors.Is(err, store.ErrNotFound) {
			r.cancel()
		}
	}
}

// persist tries a write, even if the run has been cancelled, and repeats it while the database is away and the run is wanted.
func (r *run) persist(ctx context.Context, write func(context.Context) error) error {
	for {
		err := write(context.WithoutCancel(ctx))
		if known, ok := errors.AsType[*gp.Error](err); !ok || known.Kind != gp.Busy || !sleep(ctx, r.lease/30) {
			return err
		}
	}
}
