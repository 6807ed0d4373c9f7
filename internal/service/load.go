package service

import (
	"context"
	"errors"

	"gpserver/internal/store"
)

// Load returns a model with every write that was acknowledged before Load began, on any replica.
// With the model in the cache, it costs a share of one query.
func (c *Call) Load(ctx context.Context, ref string) (*Loaded, error) {
	head, err := find("model", ref, func(r store.Ref) (store.Head, error) {
		head, _, err := c.heads.do(r, struct{}{})
		return head, err
	})
	if err != nil {
		return nil, err
	}
	return c.load(ctx, head)
}

func (s *Service) readHead(ref store.Ref, _ []struct{}) (store.Head, error) {
	return s.store.Head(s.open, ref)
}

// load returns the given state of a model or a later one. A rebuild goes on if the call gives up.
func (c *Call) load(ctx context.Context, head store.Head) (*Loaded, error) {
	if entry := c.cache.get(c.hold, head); entry != nil {
		c.metrics.cacheHits.Inc()
		return entry, nil
	}
	c.metrics.cacheMisses.Inc()
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	type result struct {
		entry  *Loaded
		err    error
		loader *Call // keeps the entry pinned until it is handed over
	}
	results := make(chan result)
	c.spawn(func() {
		loader := c.Begin()
		entry, err := loader.loadInTurn(waiting, head)
		select {
		case results <- result{entry, err, loader}:
		case <-waiting.Done():
			loader.End()
		}
	})
	select {
	case r := <-results:
		defer r.loader.End()
		if r.err == nil {
			c.hold.Pin(r.entry.block)
			return r.entry, nil
		}
		if waiting.Err() == nil {
			return nil, r.err
		}
	case <-waiting.Done():
	}
	return nil, busy(ctx, "model_loading", "the model is being loaded on this replica; try again shortly")
}

// loadInTurn lets the first of many callers rebuild a model, and the others find it in the cache.
func (c *Call) loadInTurn(waiting context.Context, head store.Head) (*Loaded, error) {
	done, err := c.turns.take(waiting, head.ID)
	if err != nil {
		return nil, err
	}
	defer done()
	if entry := c.cache.get(c.hold, head); entry != nil {
		return entry, nil
	}
	entry, _, err := c.refresh(c.open, head.ID)
	return entry, err
}

// refresh brings the cache up to the stored state of a model, and returns both. The caller has the model's turn.
func (c *Call) refresh(ctx context.Context, id string) (*Loaded, Info, error) {
	for {
		record, err := c.record(ctx, id)
		if err != nil {
			return nil, Info{}, err
		}
		info, err := describe(record)
		if err != nil {
			return nil, Info{}, err
		}
		if entry := c.cache.get(c.hold, record.Head); entry != nil {
			return entry, info, nil
		}
		entry, err := c.rebuild(ctx, record.Head, info)
		if !errors.Is(err, store.ErrNotFound) {
			return entry, info, err
		}
		if err := c.replaced(ctx, info); err != nil {
			return nil, Info{}, err
		}
	}
}
