// Package budget shares a fixed number of bytes among requests, fits and cached values.
//
// Work takes bytes through a Hold. A cached value is a Block, which counts until its last
// reader is done, and which is evicted, least recently used first, when work needs its room.
package budget

import (
	"container/list"
	"sync"
)

// A hold above smallHold must leave a share of the budget free, so that a big fit cannot starve predictions.
const (
	smallHold  = 1 << 20
	spareShare = 16
)

// Budget is safe for concurrent use.
type Budget struct {
	total   int64
	granted func(bytes int64)

	mu      sync.Mutex
	used    int64     // by holds and blocks
	cached  int64     // by blocks
	idle    int64     // by blocks that nobody reads
	lru     list.List // of those blocks, the least recently used first
	waiting map[*Hold]struct{}
	freed   chan struct{} // closed, and replaced, when waiting holds should look again
}

// New returns a budget of total bytes. It calls granted with the size of each large grant, before the memory is used.
func New(total int64, granted func(bytes int64)) *Budget {
	return &Budget{total: total, granted: granted, waiting: map[*Hold]struct{}{}, freed: make(chan struct{})}
}

// Total returns the size of the budget.
func (b *Budget) Total() int64 { return b.total }

// Largest returns the most that one piece of work may take.
func (b *Budget) Largest() int64 { return b.total - b.total/spareShare }

// Usage returns the bytes in use, and how many of those are in blocks.
func (b *Budget) Usage() (used, cached int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used, b.cached
}

// ceiling returns how full the budget may be after a hold has grown by bytes.
func (b *Budget) ceiling(h *Hold, bytes int64) int64 {
	if h.bytes+bytes <= smallHold {
		return b.total
	}
	return b.Largest()
}

// take gives bytes to a hold if evicting idle blocks makes room for them.
func (b *Budget) take(h *Hold, bytes int64) bool {
	ceiling := b.ceiling(h, bytes)
	if b.used-b.idle+bytes > ceiling {
		return false
	}
	for b.used+bytes > ceiling {
		oldest := b.lru.Front().Value.(*Block)
		b.discard(oldest)
		oldest.evicted(oldest)
	}
	b.used += bytes
	h.bytes += bytes
	return true
}

// stuck returns the bytes that stay taken while h and the holds that already wait are waiting.
func (b *Budget) stuck(h *Hold) int64 {
	var bytes int64
	seen := map[*Block]bool{}
	count := func(h *Hold) {
		bytes += h.bytes
		for _, block := range h.pins {
			if !seen[block] {
				seen[block] = true
				bytes += block.bytes
			}
		}
	}
	count(h)
	for other := range b.waiting {
		count(other)
	}
	return bytes
}

func (b *Budget) wake() {
	if len(b.waiting) > 0 {
		close(b.freed)
		b.freed = make(chan struct{})
	}
}
