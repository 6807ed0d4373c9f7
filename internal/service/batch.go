package service

import (
	"runtime"
	"sync"
)

// batcher runs concurrent calls that have the same key together, with no timer: a batch takes whatever arrived
// while it waited for a core. So every call is served by a run that began after the call did.
type batcher[Key comparable, In, Out any] struct {
	run func(Key, []In) (Out, error)

	mu     sync.Mutex
	queues map[Key]*queue[In, Out] // a key is present while it has runners
}

type queue[In, Out any] struct {
	runners int             // at most one for each core
	latest  int             // the size of the batch that began last
	open    *batch[In, Out] // the batch that calls may still join
}

type batch[In, Out any] struct {
	hasRunner bool
	inputs    []In
	output    Out
	err       error
	done      sync.WaitGroup
}

// do returns the output of the batch that input joined, and input's index in that batch.
func (b *batcher[Key, In, Out]) do(key Key, input In) (Out, int, error) {
	b.mu.Lock()
	q := b.queues[key]
	if q == nil {
		if b.queues == nil {
			b.queues = map[Key]*queue[In, Out]{}
		}
		q = &queue[In, Out]{}
		b.queues[key] = q
	}
	if q.open == nil {
		q.open = &batch[In, Out]{inputs: make([]In, 0, q.latest)}
		q.open.done.Add(1)
	}
	joined, index := q.open, len(q.open.inputs)
	joined.inputs = append(joined.inputs, input)
	leads := q.appoint()
	b.mu.Unlock()

	if leads {
		b.runOpen(key, q) // on the caller's goroutine, which saves a lone caller two switches
	}
	joined.done.Wait()
	return joined.output, index, joined.err
}

// appoint reports whether the open batch is now to get a runner. The first few calls of a batch cost nearly
// as much as one does, so it starts beside another only once it has those few, or has grown as large.
func (q *queue[In, Out]) appoint() bool {
	const few = 8
	if q.open == nil || q.open.hasRunner || q.runners == cores || q.runners > 0 && len(q.open.inputs) < min(q.latest, few) {
		return false
	}
	q.open.hasRunner = true
	q.runners++
	return true
}

// runOpen runs the open batch, and starts the next if that has been waiting for its place.
func (b *batcher[Key, In, Out]) runOpen(key Key, q *queue[In, Out]) {
	b.mu.Lock()
	for size := 0; size < len(q.open.inputs) && len(q.open.inputs) < batchedRows; { // requests that are ready to run get to join
		size = len(q.open.inputs)
		b.mu.Unlock()
		runtime.Gosched()
		b.mu.Lock()
	}
	current := q.open
	q.open, q.latest = nil, len(current.inputs)
	b.mu.Unlock()

	current.output, current.err = guard(func() (Out, error) { return b.run(key, current.inputs) })
	current.done.Done()

	b.mu.Lock()
	defer b.mu.Unlock()
	if q.runners--; q.appoint() {
		go b.runOpen(key, q)
	} else if q.runners == 0 {
		delete(b.queues, key)
	}
}
