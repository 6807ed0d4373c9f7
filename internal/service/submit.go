package service

import (
	"context"
	"errors"
	"fmt"
	"sort"
	"time"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

// Training is what a fit is made from.
type Training struct {
	Spec     model.Spec
	Data     gp.Data
	Warnings []gp.Warning // from reading the data
}

// placement picks and locks the model that a fit is for, in the transaction that stores the fit.
// A model that it has just inserted has only its ID.
type placement func(*store.Tx) (store.Model, error)

// Create fits a new model, and waits up to wait for the fit. name may be nil.
func (c *Call) Create(ctx context.Context, name *string, t Training, wait time.Duration) (Info, error) {
	var ref store.Ref
	if name != nil {
		var valid bool
		if ref, valid = parseRef(*name); !valid || ref.ID != "" {
			return Info{}, invalidName(*name).At("/name")
		}
	}
	return c.fit(ctx, t, wait, func(tx *store.Tx) (store.Model, error) {
		m, inserted, err := insertModel(ctx, tx, ref.Name)
		if err == nil && !inserted {
			err = gp.Errorf(gp.Conflict, "name_taken", "a model is already named %[1]s; PUT /models/%[1]s replaces it", ref.Name).At("/name")
		}
		return m, err
	})
}

// Put fits the model of a name, or replaces the model of a name or id. The old version serves until the fit is ready.
func (c *Call) Put(ctx context.Context, name string, t Training, condition Precondition, wait time.Duration) (Info, error) {
	ref, valid := parseRef(name)
	if !valid {
		return Info{}, invalidName(name)
	}
	return c.fit(ctx, t, wait, func(tx *store.Tx) (store.Model, error) {
		for {
			m, err := tx.LockModel(ctx, ref)
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return m, err
			}
			if err := condition.check(m); err != nil || m.ID != "" {
				return m, err
			}
			if ref.ID != "" {
				return m, invalidName(name)
			}
			if m, inserted, err := insertModel(ctx, tx, ref.Name); err != nil || inserted {
				return m, err
			}
		}
	})
}

func insertModel(ctx context.Context, tx *store.Tx, name string) (m store.Model, inserted bool, err error) {
	m.ID = newID()
	inserted, err = tx.InsertModel(ctx, m.ID, name)
	return m, inserted, err
}

// fit stores a fit and waits for it. It starts here and now if there is room, and is queued otherwise.
func (c *Call) fit(ctx context.Context, t Training, wait time.Duration, place placement) (Info, error) {
	waiting, cancel := c.waitFor(ctx, wait)
	defer cancel()
	if earlier, found, err := recall[ticket](ctx, c); err != nil || found {
		return c.replay(ctx, waiting, earlier, err)
	}
	if err := model.Check(t.Spec, t.Data); err != nil {
		return Info{}, err
	}
	cost := model.FitCost(t.Spec, t.Data)
	if t.Data.Bytes()+cost.Bytes > c.budget.Largest() {
		return Info{}, c.fitTooLarge(t.Spec, t.Data)
	}
	fit, err := newFit(t, cost)
	if err != nil {
		return Info{}, err
	}
	fit.Receipt = c.once.Key

	// Of the call's memory, only the rows are needed from here on.
	rows := c.budget.Hold()
	c.hold.Move(rows, t.Data.Bytes())
	c.End()
	c.hold = rows
	local := c.makeRoom(waiting, fit.Lane, cost)
	if local {
		fit.State, fit.Attempt = store.Running, newID()
	}

	var superseded *store.Fit
	issued, replayed, err := change(ctx, c, func(tx *store.Tx) (ticket, error) {
		m, err := place(tx)
		if err != nil {
			return ticket{}, err
		}
		fit.ModelID, superseded = m.ID, m.Pending
		deadline, _ := waiting.Deadline()
		return ticket{ModelID: m.ID, FitID: fit.ID, WaitsUntil: deadline}, c.storeFit(ctx, tx, fit, superseded, t.Data)
	})
	if err != nil || replayed {
		if local {
			c.lanes[fit.Lane].free()
		}
		c.End()
		return c.replay(ctx, waiting, issued, err)
	}
	c.cancelRun(superseded)
	if !local {
		c.End()
		return c.await(ctx, waiting, issued, nil)
	}
	return c.await(ctx, waiting, issued, c.launch(fit, t.Spec, t.Data))
}

func newFit(t Training, cost model.Cost) (fit store.Fit, err error) {
	fit = store.Fit{ID: newID(), State: store.Queued, Lane: laneOf(cost), Rows: t.Data.Len(), Bytes: t.Data.Bytes() + cost.Bytes}
	if fit.Spec, err = store.Encode(t.Spec); err != nil {
		return fit, err
	}
	fit.Layout, err = encodeLayout(t.Data, t.Warnings)
	return fit, err
}

func encodeLayout(data gp.Data, warnings []gp.Warning) (store.JSON, error) {
	return store.Encode(store.Layout{Inputs: data.Inputs, Target: data.Target, PerRowNoise: data.Noise != nil, Warnings: warnings})
}

// makeRoom takes a slot and the memory for a fit. A short fit waits a moment for its slot, which is quicker than the queue.
func (c *Call) makeRoom(waiting context.Context, lane string, cost model.Cost) bool {
	var moment time.Duration
	if lane == shortLane {
		moment = time.Second
	}
	waiting, cancel := context.WithTimeout(waiting, moment)
	defer cancel()
	if c.taking.Err() != nil || !c.lanes[lane].take(waiting) {
		return false
	}
	if !c.hold.TryGrow(cost.Bytes) {
		c.lanes[lane].free()
		return false
	}
	return true
}

func (s *Service) storeFit(ctx context.Context, tx *store.Tx, fit store.Fit, superseded *store.Fit, data gp.Data) error {
	if superseded != nil {
		if err := tx.DeleteFit(ctx, superseded.ID); err != nil {
			return err
		}
	}
	if fit.State == store.Queued {
		if err := s.admit(ctx, tx, fit.Lane); err != nil {
			return err
		}
	}
	if err := tx.InsertFit(ctx, fit, s.lease); err != nil {
		return err
	}
	return tx.InsertRows(ctx, fit.ID, 0, "", data)
}

// fitTooLarge says how many of the rows would fit into memory.
func (s *Service) fitTooLarge(spec model.Spec, data gp.Data) error {
	need := func(rows int) int64 {
		part := data
		part.X, part.Y = data.X.Slice(0, rows), data.Y[:rows]
		if data.Noise != nil {
			part.Noise = data.Noise[:rows]
		}
		return part.Bytes() + model.FitCost(spec, part).Bytes
	}
	most := sort.Search(data.Len(), func(rows int) bool { return need(rows+1) > s.budget.Largest() })
	return s.tooLarge(fmt.Sprintf("a fit of %d rows", data.Len()), need(data.Len()),
		fmt.Sprintf("use up to %d rows or another method", most))
}
