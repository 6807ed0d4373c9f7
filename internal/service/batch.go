package service

import (
	"runtime"
	"sync"
)

// batcher runs concurrent calls that have the same key together, with no timer: a batch takes whatever
// queued while the one before it ran. So every call is served by a run that began after the call did.
type batcher[Key comparable, In, Out any] struct {
	run func(Key, []In) (Out, error)

	mu   sync.Mutex
	next map[Key]*batch[In, Out] // a key is present while one of its batches runs
}

type batch[In, Out any] struct {
	inputs []In
	output Out
	err    error
	done   sync.WaitGroup
}

// do returns the output of the batch that input joined, and input's index in that batch.
func (b *batcher[Key, In, Out]) do(key Key, input In) (Out, int, error) {
	b.mu.Lock()
	joined, running := b.next[key]
	if joined == nil {
		joined = &batch[In, Out]{}
		joined.done.Add(1)
		if b.next == nil {
			b.next = map[Key]*batch[In, Out]{}
		}
		b.next[key] = joined
	}
	index := len(joined.inputs)
	joined.inputs = append(joined.inputs, input)
	b.mu.Unlock()

	// A lone caller runs its own batch, which saves two switches of goroutine.
	if !running && b.runNext(key) {
		go func() {
			for more := true; more; {
				more = b.runNext(key)
			}
		}()
	}
	joined.done.Wait()
	return joined.output, index, joined.err
}

// runNext runs the batch that has gathered, and reports whether another waits.
func (b *batcher[Key, In, Out]) runNext(key Key) bool {
	runtime.Gosched() // requests that are ready to run get to join
	b.mu.Lock()
	current := b.next[key]
	b.next[key] = nil
	b.mu.Unlock()

	current.output, current.err = guard(func() (Out, error) { return b.run(key, current.inputs) })
	current.done.Done()

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next[key] == nil {
		delete(b.next, key)
		return false
	}
	return true
}
