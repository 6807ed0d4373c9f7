package service

import (
	"context"
	"errors"

	"gpserver/internal/model"
	"gpserver/internal/store"
)

// commit makes the fit the one that serves, and caches it within the model's turn so that no call here rebuilds it.
func (r *run) commit(ctx context.Context, fitted *model.Model) (err error) {
	r.Unreserve(max(0, r.hold.Size()-fitted.Bytes()))
	fit := r.fit
	fit.State = store.Ready
	if fit.Result, err = store.Encode(fitted.Fitted()); err != nil {
		failure, cause := explain(err)
		return errors.Join(err, r.fail(ctx, r.fit, failure, cause))
	}
	done, err := r.turns.take(ctx, fit.ModelID)
	if err != nil {
		return err
	}
	defer done()

	head := store.Head{ID: fit.ModelID, Tip: fit.ID}
	var info Info
	err = r.store.Update(ctx, func(tx *store.Tx) error {
		m, err := tx.LockModel(ctx, store.Ref{ID: fit.ModelID})
		if err != nil {
			return err
		}
		if err := tx.EndAttempt(ctx, fit); err != nil {
			return err
		}
		if info, err = advance(ctx, tx, head, m.Serving); err != nil {
			return err
		}
		return setOutcome(ctx, tx, fit.Receipt, ticket{Done: &info})
	})
	if err == nil {
		r.cache.put(r.hold, &Loaded{Model: fitted, Version: info.Version, head: head, fitID: fit.ID})
		r.result = &info
	}
	return err
}

// advance gives a model its next version, deletes the fit that this outdates, if any, and returns the model.
func advance(ctx context.Context, tx *store.Tx, head store.Head, outdated *store.Fit) (Info, error) {
	if outdated != nil {
		if err := tx.DeleteFit(ctx, outdated.ID); err != nil {
			return Info{}, err
		}
	}
	if err := tx.Advance(ctx, head); err != nil {
		return Info{}, err
	}
	m, err := tx.Model(ctx, store.Ref{ID: head.ID})
	if err != nil {
		return Info{}, err
	}
	return describe(m)
}
