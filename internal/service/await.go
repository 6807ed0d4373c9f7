package service

import (
	"context"
	"errors"
	"time"

	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

// ticket follows a change to a model. It is what an idempotency key remembers.
type ticket struct {
	ModelID    string    `json:"model_id,omitzero"`
	FitID      string    `json:"fit_id,omitzero"`
	WaitsUntil time.Time `json:"waits_until,omitzero"` // the end of the first call's wait
	Done       *Info     `json:"done,omitzero"`        // the model that the change made, once there is one
}

// waitFor returns a context that ends after wait, with ctx, or when the service drains.
func (s *Service) waitFor(ctx context.Context, wait time.Duration) (context.Context, context.CancelFunc) {
	waiting, cancel := context.WithTimeout(ctx, wait)
	stop := context.AfterFunc(s.taking, cancel)
	return waiting, func() { stop(); cancel() }
}

// pause waits until it is worth reading a fit again: to its end if it runs here, and otherwise for a time that grows with round.
func (s *Service) pause(waiting context.Context, fitID string, round int) {
	if r, here := s.runs.Load(fitID); here {
		r.(*run).wait(waiting)
		return
	}
	sleep(waiting, min(time.Duration(round+1)*10*time.Millisecond, 200*time.Millisecond))
}

// await returns the model when a fit ends or the wait does. local is the fit's run, if the call started one.
func (c *Call) await(ctx, waiting context.Context, t ticket, local *run) (Info, error) {
	if local != nil && local.wait(waiting) && local.result != nil {
		return *local.result, nil
	}
	for round := 0; ; round++ {
		record, err := c.store.Model(ctx, store.Ref{ID: t.ModelID})
		if errors.Is(err, store.ErrNotFound) {
			return Info{}, gp.Errorf(gp.Conflict, "fit_cancelled", "the model was deleted while it was being fitted")
		}
		if err != nil {
			return Info{}, err
		}
		info, err := describe(record)
		switch {
		case err != nil:
			return Info{}, err
		case info.Serving != nil && info.Serving.ID == t.FitID:
			info.Pending = nil // any such fit is a later call's
			return info, nil
		case info.Pending == nil || info.Pending.ID != t.FitID:
			return Info{}, gp.Errorf(gp.Conflict, "fit_cancelled", "a later call has replaced this fit")
		case info.Pending.Failure != nil:
			return Info{}, errors.Join(info.Pending.Failure, c.withdraw(ctx, t))
		case waiting.Err() != nil:
			return info, ctx.Err()
		}
		c.pause(waiting, t.FitID, round)
	}
}

// replay answers a call whose key has been used, unless reading its ticket failed.
func (c *Call) replay(ctx, waiting context.Context, t ticket, err error) (Info, error) {
	switch {
	case err != nil:
		return Info{}, err
	case t.Done != nil:
		return *t.Done, nil
	case time.Now().Before(t.WaitsUntil):
		record, err := c.store.Model(ctx, store.Ref{ID: t.ModelID})
		if fit := record.Pending; err == nil && fit != nil && fit.ID == t.FitID && fit.State != store.Failed {
			return Info{}, inProgress()
		}
	}
	return c.await(ctx, waiting, t, nil)
}

// withdraw removes a failed fit whose caller is being told, so that the store is as it was before the call.
func (s *Service) withdraw(ctx context.Context, t ticket) error {
	err := s.store.Update(ctx, func(tx *store.Tx) error {
		m, err := tx.LockModel(ctx, store.Ref{ID: t.ModelID})
		if err != nil || m.Pending == nil || m.Pending.ID != t.FitID {
			return err
		}
		if err := tx.DeleteReceipt(ctx, m.Pending.Receipt); err != nil {
			return err
		}
		if m.Serving == nil {
			return tx.DeleteModel(ctx, m.ID)
		}
		return tx.DeleteFit(ctx, t.FitID)
	})
	return ignoreNotFound(err)
}

func ignoreNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}
