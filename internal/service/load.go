package service

import (
	"context"
	"errors"
	"slices"

	"gpserver/internal/model"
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

// rebuild caches a state of a model: by extending the cached one if it can, and otherwise from all the rows.
func (c *Call) rebuild(ctx context.Context, head store.Head, info Info) (*Loaded, error) {
	fit, err := info.serving()
	if err != nil {
		return nil, err
	}
	entry := &Loaded{Version: info.Version, head: head, fitID: fit.ID}
	builder := c.Begin()
	defer builder.End()
	if !builder.catchUp(ctx, entry, fit) {
		builder.End()
		c.cache.drop(head.ID)
		if entry.Model, err = builder.restore(ctx, fit); err != nil {
			return nil, err
		}
	}
	c.cache.put(builder.hold, entry)
	c.hold.Pin(entry.block)
	return entry, nil
}

// catchUp fills in entry by appending to the cached version the rows that other replicas have added.
// It reports false if that cannot be done, or does not give the model that they stored.
func (c *Call) catchUp(ctx context.Context, entry *Loaded, fit *Fit) bool {
	base := c.cache.peek(entry.head.ID)
	if base == nil || base.fitID != fit.ID || !c.hold.Pin(base.block) {
		return false
	}
	have := base.Model.Data().Len()
	if parent, err := c.store.Parent(ctx, fit.ID, have); err != nil || parent != base.head.Tip || have >= fit.Rows {
		return false
	}
	more, err := c.rows(ctx, fit, have)
	if err != nil {
		return false
	}
	extended, err := compute(ctx, c, task{what: "the model", cost: base.Model.AppendCost(fit.Spec, more.Len())},
		func() (*model.Model, error) { return base.Model.Append(ctx, fit.Spec, more) })
	if err != nil || !sameModel(extended.Fitted(), fit.Fitted) {
		return false
	}
	entry.Model, entry.block = extended, base.block
	return true
}

// sameModel tests what can depend on how the appended rows were grouped.
func sameModel(a, b model.Fitted) bool {
	return a.Method == b.Method && a.Kernel == b.Kernel && a.Transform == b.Transform && a.Neighbors == b.Neighbors &&
		slices.Equal(a.Inducing, b.Inducing) && a.Report.Jitter == b.Report.Jitter
}

func (c *Call) restore(ctx context.Context, fit *Fit) (*model.Model, error) {
	// One reservation covers the rows and the factor, so that it waits with nothing in hand.
	cost := model.RestoreCost(fit.Fitted, fit.Rows, len(fit.Inputs))
	cost.Bytes += fit.bytes()
	return compute(ctx, c, task{what: "the model", cost: cost}, func() (*model.Model, error) {
		data, err := c.store.Rows(ctx, fit.ID, fit.Layout, 0, fit.Rows)
		if err != nil {
			return nil, err
		}
		c.metrics.factorisations.Inc()
		return model.Restore(ctx, fit.Fitted, data)
	})
}
