package budget

import (
	"container/list"
	"slices"
)

// Block is the memory of a cached value.
type Block struct {
	bytes     int64
	readers   int
	discarded bool
	place     *list.Element // in the budget's lru, while the block is idle
	evicted   func(*Block)
}

// NewBlock returns an empty block that h reads. If the block is evicted, the budget
// calls evicted while it is locked, so evicted must not use the budget.
func (h *Hold) NewBlock(evicted func(*Block)) *Block {
	block := &Block{readers: 1, evicted: evicted}
	h.budget.mu.Lock()
	defer h.budget.mu.Unlock()
	h.pins = append(h.pins, block)
	return block
}

// Resize sets the size of a block that h reads. Growth comes out of h's own bytes. What they
// do not cover is counted all the same, since the memory is already in use.
func (h *Hold) Resize(block *Block, bytes int64) {
	b := h.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	growth := bytes - block.bytes
	covered := max(0, min(growth, h.bytes))
	h.bytes -= covered
	b.used += growth - covered
	b.cached += growth
	block.bytes = bytes
}

// Pin keeps a block from eviction until the hold is released. It reports false if the block is gone.
func (h *Hold) Pin(block *Block) bool {
	b := h.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if slices.Contains(h.pins, block) {
		return true
	}
	if block.readers == 0 {
		if block.discarded {
			return false
		}
		b.leaveLRU(block)
	}
	block.readers++
	h.pins = append(h.pins, block)
	return true
}

// Discard frees a block as soon as its last reader is done.
func (b *Budget) Discard(block *Block) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.discard(block)
}

func (b *Budget) discard(block *Block) {
	if !block.discarded && block.readers == 0 {
		b.leaveLRU(block)
		b.free(block)
	}
	block.discarded = true
}

func (b *Budget) unpin(block *Block) {
	switch block.readers--; {
	case block.readers > 0:
	case block.discarded:
		b.free(block)
	default:
		block.place = b.lru.PushBack(block)
		b.idle += block.bytes
	}
}

func (b *Budget) leaveLRU(block *Block) {
	b.lru.Remove(block.place)
	b.idle -= block.bytes
}

func (b *Budget) free(block *Block) {
	b.used -= block.bytes
	b.cached -= block.bytes
}
