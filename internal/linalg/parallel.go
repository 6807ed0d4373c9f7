package linalg

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

var defaultWorkers = runtime.GOMAXPROCS(0)

type workersKey struct{}

// WithWorkers returns a context under which the mathematics uses at most n goroutines.
func WithWorkers(ctx context.Context, n int) context.Context {
	return context.WithValue(ctx, workersKey{}, max(n, 1))
}

// Workers returns how many goroutines may run under ctx. The default is GOMAXPROCS as it was at start-up.
func Workers(ctx context.Context) int {
	if n, ok := ctx.Value(workersKey{}).(int); ok {
		return n
	}
	return defaultWorkers
}

// Parallel runs work for each task from 0 up, starting them in order, on workers numbered below
// Workers(ctx). It stops at the first error, or when ctx ends. A panic comes back to the caller.
func Parallel(ctx context.Context, tasks int, work func(worker, task int) error) error {
	return new(relay).run(ctx, tasks, work)
}

// Reduce is Parallel with a second step, merge, that follows each task on its worker and runs for
// one task at a time, in order. Sums that it takes are the same for any number of workers.
func Reduce(ctx context.Context, tasks int, work func(worker, task int) error, merge func(worker, task int)) error {
	var turns relay
	return turns.run(ctx, tasks, func(worker, task int) error {
		if err := work(worker, task); err != nil {
			return err
		}
		if err := turns.await(task); err != nil {
			return err
		}
		merge(worker, task)
		turns.reach(task + 1)
		return nil
	})
}

// relay runs tasks that may wait for the progress of earlier ones.
type relay struct {
	next, reached atomic.Int64
	stopped       atomic.Bool

	mu       sync.Mutex
	changed  sync.Cond
	err      error
	panicked any
}

func (r *relay) run(ctx context.Context, tasks int, work func(worker, task int) error) error {
	r.changed.L = &r.mu
	var others sync.WaitGroup
	for worker := 1; worker < min(Workers(ctx), tasks); worker++ {
		others.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					r.stop(context.Canceled, cause)
				}
			}()
			r.drain(ctx, worker, tasks, work)
		})
	}
	defer others.Wait()
	defer r.stop(context.Canceled, nil) // frees the others if this worker panics
	r.drain(ctx, 0, tasks, work)
	others.Wait()
	if r.panicked != nil {
		panic(r.panicked)
	}
	return r.err
}

func (r *relay) drain(ctx context.Context, worker, tasks int, work func(worker, task int) error) {
	for !r.stopped.Load() {
		task := int(r.next.Add(1)) - 1
		if task >= tasks {
			return
		}
		err := ctx.Err()
		if err == nil {
			err = work(worker, task)
		}
		if err != nil {
			r.stop(err, nil)
		}
	}
}

func (r *relay) stop(err error, panicked any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.stopped.Swap(true) {
		r.err = err
	}
	if panicked != nil {
		r.panicked = panicked
	}
	r.changed.Broadcast()
}

func (r *relay) reach(mark int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reached.Store(int64(mark))
	r.changed.Broadcast()
}

// await returns once mark is reached. Most waits are shorter than a thread takes to wake, so it spins first.
func (r *relay) await(mark int) error {
	const spins = 100_000
	for range spins {
		if r.reached.Load() >= int64(mark) {
			return nil
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.reached.Load() < int64(mark) && r.err == nil {
		r.changed.Wait()
	}
	return r.err
}

// threaded limits the workers to what a triangle of so many panels can keep busy.
func threaded(ctx context.Context, panels int) context.Context {
	const panelsPerWorker = 4
	if useful := max(panels/panelsPerWorker, 1); useful < Workers(ctx) {
		return WithWorkers(ctx, useful)
	}
	return ctx
}
