package budget

import (
	"context"
	"errors"
)

// The reasons for which Grow fails.
var (
	ErrTooLarge = errors.New("more memory than the budget has")
	ErrBusy     = errors.New("the memory is in use")
)

// Hold is the memory of one piece of work: bytes of its own, and the blocks that it reads.
// Only one goroutine may Grow it at a time.
type Hold struct {
	budget *Budget
	bytes  int64
	pins   []*Block
}

// Hold returns an empty hold.
func (b *Budget) Hold() *Hold { return &Hold{budget: b} }

// Size returns the hold's own bytes and those of its blocks.
func (h *Hold) Size() int64 {
	h.budget.mu.Lock()
	defer h.budget.mu.Unlock()
	return h.size()
}

func (h *Hold) size() int64 {
	bytes := h.bytes
	for _, block := range h.pins {
		bytes += block.bytes
	}
	return bytes
}

// TryGrow takes bytes if they can be had at once.
func (h *Hold) TryGrow(bytes int64) bool {
	b := h.budget
	b.mu.Lock()
	taken := b.take(h, bytes)
	b.mu.Unlock()
	if taken && bytes > smallHold {
		b.granted(bytes)
	}
	return taken
}

// Grow takes bytes, waiting for them until ctx ends. A hold waits only for memory that running work will free,
// never for what other waiting holds have, so holds cannot deadlock.
func (h *Hold) Grow(ctx context.Context, bytes int64) error {
	b := h.budget
	defer func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.waiting, h)
	}()
	for {
		freed, err := h.enlist(bytes)
		if err != nil {
			return err
		}
		if h.TryGrow(bytes) {
			return nil
		}
		select {
		case <-freed:
		case <-ctx.Done():
			return ErrBusy
		}
	}
}

// enlist counts the hold among those that wait, and returns the signal of the next release.
func (h *Hold) enlist(bytes int64) (<-chan struct{}, error) {
	b := h.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, listed := b.waiting[h]; !listed {
		if bytes > b.Largest()-h.size() {
			return nil, ErrTooLarge
		}
		if h.size() > 0 && b.stuck(h)+bytes > b.ceiling(h, bytes) {
			return nil, ErrBusy
		}
		b.waiting[h] = struct{}{}
	}
	return b.freed, nil
}

// Shrink gives back up to bytes of the hold's own.
func (h *Hold) Shrink(bytes int64) {
	b := h.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	bytes = min(bytes, h.bytes)
	h.bytes -= bytes
	b.used -= bytes
	b.wake()
}

// Move gives up to bytes of the hold's own to another hold, and returns how many.
func (h *Hold) Move(to *Hold, bytes int64) int64 {
	h.budget.mu.Lock()
	defer h.budget.mu.Unlock()
	bytes = min(bytes, h.bytes)
	h.bytes -= bytes
	to.bytes += bytes
	return bytes
}

// Release gives back everything. The hold may be used again.
func (h *Hold) Release() {
	b := h.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	b.used -= h.bytes
	for _, block := range h.pins {
		b.unpin(block)
	}
	h.bytes, h.pins = 0, nil
	b.wake()
}
