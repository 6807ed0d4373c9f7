package service

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

// Observations are rows to add to a model.
type Observations struct {
	// Read returns the rows as the given fit would hold them. It is called again
	// if another change comes first, since that may have added category levels.
	Read      func(*Fit) (gp.Data, []gp.Warning, error)
	Condition Precondition
	Refit     bool
	Wait      time.Duration // for the refit
}

// errOvertaken says that a model changed between reading it and writing to it.
var errOvertaken = errors.New("another change came first")

// Observe adds rows to a model. Concurrent calls on any replicas all count: each computes
// outside a transaction, commits only on the state that it read, and otherwise starts again.
func (c *Call) Observe(ctx context.Context, ref string, o Observations) (Info, error) {
	giveUp := time.Now().Add(patience)
	for round := 1; ; round++ {
		try := c.Begin()
		try.once = c.once
		info, err := try.observe(ctx, ref, o)
		try.End()
		if !errors.Is(err, errOvertaken) {
			return info, err
		}
		if time.Now().After(giveUp) || !sleep(ctx, rand.N(time.Duration(min(round, 10))*time.Millisecond)) {
			return Info{}, busy(ctx, "model_busy", "other calls keep changing the model; try again shortly")
		}
	}
}

func (c *Call) observe(ctx context.Context, ref string, o Observations) (Info, error) {
	// The model is read before the receipt, so that it cannot show the effect of an earlier try that recall has missed.
	record, err := c.record(ctx, ref)
	if earlier, found, err := recall[ticket](ctx, c); err != nil || found {
		waiting, cancel := c.waitFor(ctx, o.Wait)
		defer cancel()
		return c.replay(ctx, waiting, earlier, err)
	}
	if err != nil {
		return Info{}, err
	}
	if err := o.allowed(record); err != nil {
		return Info{}, err
	}
	if o.Refit {
		return c.refit(ctx, record, o)
	}
	if _, err := c.load(ctx, record.Head); err != nil {
		return Info{}, err
	}
	return c.extend(ctx, record.ID, o)
}

func (o Observations) allowed(m store.Model) error {
	if err := o.Condition.check(m); err != nil {
		return err
	}
	if m.Pending != nil && m.Pending.State != store.Failed {
		return gp.Errorf(gp.Conflict, CodeFitPending, "a fit of the model is under way, and would not have these rows; "+
			"send them when it has ended, for which GET /models/%s?wait=25 waits", m.ID)
	}
	return nil
}

// lock locks a model that must still be in the state from which the change was computed.
func (o Observations) lock(ctx context.Context, tx *store.Tx, head store.Head) (store.Model, error) {
	m, err := lockModel(ctx, tx, head.ID)
	if err != nil {
		return m, err
	}
	if m.Head != head {
		return m, errOvertaken
	}
	return m, o.allowed(m)
}

// extend appends rows to the cached factor, and stores them.
func (c *Call) extend(ctx context.Context, id string, o Observations) (Info, error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	done, err := c.turns.take(waiting, id)
	if err != nil {
		return Info{}, errOvertaken
	}
	defer done()
	base, was, err := c.refresh(ctx, id)
	if err != nil {
		return Info{}, err
	}
	fit := was.Serving
	more, warnings, err := o.Read(fit)
	if err != nil {
		return Info{}, err
	}
	extended, err := compute(ctx, c, rowsTask("adding the rows", base.Model.AppendCost(fit.Spec, more.Len()), more.Len()),
		func() (*model.Model, error) { return base.Model.Append(ctx, fit.Spec, more) })
	if err != nil {
		return Info{}, err
	}

	head := store.Head{ID: id, Tip: newID()}
	issued, replayed, err := change(ctx, c, func(tx *store.Tx) (ticket, error) {
		m, err := o.lock(ctx, tx, base.head)
		if err != nil {
			return ticket{}, err
		}
		if err := storeAppended(ctx, tx, fit, base.head.Tip, more, extended); err != nil {
			return ticket{}, err
		}
		info, err := advance(ctx, tx, head, m.Pending)
		if err != nil {
			return ticket{}, err
		}
		info.Serving.Warnings = append(info.Serving.Warnings, warnings...)
		return ticket{Done: &info}, nil
	})
	if err != nil {
		return Info{}, err
	}
	if !replayed {
		c.cache.put(c.hold, &Loaded{Model: extended, Version: issued.Done.Version, head: head, fitID: fit.ID, block: base.block})
	}
	return *issued.Done, nil
}

func storeAppended(ctx context.Context, tx *store.Tx, fit *Fit, parent string, more gp.Data, extended *model.Model) (err error) {
	grown := store.Fit{ID: fit.ID, Rows: fit.Rows + more.Len()}
	if grown.Layout, err = encodeLayout(extended.Data(), fit.Warnings); err != nil {
		return err
	}
	if grown.Result, err = store.Encode(extended.Fitted()); err != nil {
		return err
	}
	if err := tx.InsertRows(ctx, fit.ID, fit.Rows, parent, more); err != nil {
		return err
	}
	return tx.ExtendFit(ctx, grown)
}

// refit fits the old and the new rows with the original settings. The new rows count only if that succeeds.
func (c *Call) refit(ctx context.Context, record store.Model, o Observations) (Info, error) {
	info, data, err := c.Data(ctx, record.ID)
	if err != nil {
		return Info{}, err
	}
	if info.Version != record.Version {
		return Info{}, errOvertaken
	}
	more, warnings, err := o.Read(info.Serving)
	if err != nil {
		return Info{}, err
	}
	if (more.Noise != nil) != (data.Noise != nil) {
		return Info{}, gp.Errorf(gp.Invalid, "invalid_noise",
			"give noise_variance for the new rows if each of the model's rows has its own, and otherwise not").At("/noise_variance")
	}
	if err := c.Reserve(ctx, data.Bytes()+more.Bytes(), "the model's data"); err != nil {
		return Info{}, err
	}
	t := Training{Spec: info.Serving.Spec, Data: data.Concat(more), Warnings: latestWarnings(info.Serving.Warnings, warnings)}
	return c.fit(ctx, t, o.Wait, func(tx *store.Tx) (store.Model, error) { return o.lock(ctx, tx, record.Head) })
}

// latestWarnings lets new warnings replace the old ones with their codes, so that refits do not pile them up.
func latestWarnings(old, fresh []gp.Warning) []gp.Warning {
	kept := slices.DeleteFunc(slices.Clone(old), func(w gp.Warning) bool {
		return slices.ContainsFunc(fresh, func(other gp.Warning) bool { return other.Code == w.Code })
	})
	return append(kept, fresh...)
}
