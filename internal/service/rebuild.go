package service

import (
	"context"
	"math"
	"slices"

	"gpserver/internal/model"
	"gpserver/internal/store"
)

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
		if err := ctx.Err(); err != nil {
			return nil, err // the cached version is as good to extend as it was
		}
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
		slices.Equal(a.Inducing, b.Inducing) && a.Report.Jitter == b.Report.Jitter &&
		math.Abs(a.PriorMean-b.PriorMean) <= 1e-9*(math.Abs(b.PriorMean)+math.Sqrt(b.MeanVariance))
}

func (c *Call) restore(ctx context.Context, fit *Fit) (*model.Model, error) {
	// One reservation covers the rows and the factor, so that it waits with nothing in hand.
	cost := model.RestoreCost(fit.Fitted, fit.Rows, len(fit.Inputs))
	cost.Bytes += fit.bytes(0)
	return compute(ctx, c, task{what: "the model", cost: cost}, func() (*model.Model, error) {
		data, err := c.store.Rows(ctx, fit.ID, fit.Layout, 0, fit.Rows)
		if err != nil {
			return nil, err
		}
		c.metrics.factorisations.Inc()
		return model.Restore(ctx, fit.Fitted, data)
	})
}
