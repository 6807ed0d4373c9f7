package service

import (
	"maps"
	"sync"

	"gpserver/internal/model"
	"gpserver/internal/service/budget"
	"gpserver/internal/store"
)

// entryOverhead stands for the memory of a cached model beside its numbers.
const entryOverhead = 8 << 10

// Loaded is one version of a model, in memory. It never changes.
type Loaded struct {
	Model   *model.Model
	Version int64

	head  store.Head
	fitID string
	block *budget.Block // shared by the versions that share a factor
}

// cache holds the latest known version of each model that the budget has room for.
// The budget calls evict under its lock, so the cache never calls the budget under its own.
type cache struct {
	budget  *budget.Budget
	mu      sync.RWMutex
	entries map[string]*Loaded
}

func (c *cache) peek(id string) *Loaded {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.entries[id]
}

// get returns a model, pinned to hold, if exactly this state of it is cached.
func (c *cache) get(hold *budget.Hold, head store.Head) *Loaded {
	if entry := c.peek(head.ID); entry != nil && entry.head == head && hold.Pin(entry.block) {
		return entry
	}
	return nil
}

// put caches a model, whose memory comes out of hold, and pins it there.
// If the model extends one that hold has pinned, its block is that one's; otherwise nil.
func (c *cache) put(hold *budget.Hold, entry *Loaded) {
	id := entry.head.ID
	if entry.block == nil {
		entry.block = hold.NewBlock(func(block *budget.Block) { c.evict(id, block) })
	}
	hold.Resize(entry.block, entry.Model.Bytes()+entryOverhead)
	c.mu.Lock()
	old := c.entries[id]
	c.entries[id] = entry
	c.mu.Unlock()
	if old != nil && old.block != entry.block {
		c.budget.Discard(old.block)
	}
}

func (c *cache) evict(id string, block *budget.Block) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry := c.entries[id]; entry != nil && entry.block == block {
		delete(c.entries, id)
	}
}

func (c *cache) drop(id string) {
	if entry := c.peek(id); entry != nil {
		c.evict(id, entry.block)
		c.budget.Discard(entry.block)
	}
}

func (c *cache) size() int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return len(c.entries)
}

func (c *cache) snapshot() map[string]*Loaded {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return maps.Clone(c.entries)
}
