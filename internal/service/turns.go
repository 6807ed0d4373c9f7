package service

import (
	"context"
	"sync"
)

// turns is a lock for each id, which is granted in order and takes no memory while nobody wants it.
type turns struct {
	mu    sync.Mutex
	lines map[string]*line
}

type line struct {
	slot   slots
	length int
}

// take waits for the turn of an id until ctx ends.
func (t *turns) take(ctx context.Context, id string) (done func(), err error) {
	t.mu.Lock()
	l := t.lines[id]
	if l == nil {
		l = &line{slot: make(slots, 1)}
		if t.lines == nil {
			t.lines = map[string]*line{}
		}
		t.lines[id] = l
	}
	l.length++
	t.mu.Unlock()

	leave := func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if l.length--; l.length == 0 {
			delete(t.lines, id)
		}
	}
	if !l.slot.take(ctx) {
		leave()
		return nil, ctx.Err()
	}
	return func() { l.slot.free(); leave() }, nil
}

// busy reports whether somebody has or wants the turn of an id.
func (t *turns) busy(id string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lines[id] != nil
}
