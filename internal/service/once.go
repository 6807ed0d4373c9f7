package service

import (
	"context"
	"errors"
	"time"

	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

const receiptLifetime = 24 * time.Hour

// Once identifies a change that may be sent again, and must count once.
type Once struct {
	Key         string // the same for every try; empty if the caller gave none
	Fingerprint string // of what the change asks for
}

// SetOnce makes the call's change count once.
func (c *Call) SetOnce(once Once) { c.once = once }

// change runs apply in a transaction. Under an idempotency key the outcome is stored in that same
// transaction, and a later call gets it back, with replayed set, in place of running apply.
func change[T any](ctx context.Context, c *Call, apply func(*store.Tx) (T, error)) (outcome T, replayed bool, err error) {
	err = c.store.Update(ctx, func(tx *store.Tx) error {
		if c.once.Key == "" {
			outcome, err = apply(tx)
			return err
		}
		fresh, err := tx.InsertReceipt(ctx, c.once.Key, c.once.Fingerprint)
		if err != nil {
			return err
		}
		if !fresh {
			if outcome, replayed, err = readReceipt[T](ctx, tx.Reader, c.once); err == nil && !replayed {
				return inProgress()
			}
			return err
		}
		if outcome, err = apply(tx); err != nil {
			return err
		}
		return setOutcome(ctx, tx, c.once.Key, outcome)
	})
	return outcome, replayed, err
}

// recall returns the outcome of an earlier call with the same key. A use case calls it before
// any work or check that the earlier call's own change would make fail.
func recall[T any](ctx context.Context, c *Call) (outcome T, found bool, err error) {
	if c.once.Key == "" {
		return outcome, false, nil
	}
	return readReceipt[T](ctx, c.store.Reader, c.once)
}

func readReceipt[T any](ctx context.Context, r store.Reader, once Once) (outcome T, found bool, err error) {
	receipt, err := r.Receipt(ctx, once.Key)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return outcome, false, nil
	case err != nil:
		return outcome, false, err
	case receipt.Fingerprint != once.Fingerprint:
		return outcome, false, gp.Errorf(gp.Invalid, "idempotency_key_reused",
			"this Idempotency-Key was used with another request; give each change a key of its own")
	}
	err = receipt.Outcome.Decode(&outcome)
	return outcome, true, err
}

func setOutcome(ctx context.Context, tx *store.Tx, key string, outcome any) error {
	if key == "" {
		return nil
	}
	text, err := store.Encode(outcome)
	if err != nil {
		return err
	}
	return tx.SetOutcome(ctx, key, text)
}

func inProgress() error {
	return gp.Errorf(gp.Conflict, CodeInProgress, "the first call with this Idempotency-Key is still running; try again shortly")
}
