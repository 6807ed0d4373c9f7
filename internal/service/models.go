package service

import (
	"context"
	"errors"
	"time"

	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

func (s *Service) record(ctx context.Context, ref string) (store.Model, error) {
	return find("model", ref, func(r store.Ref) (store.Model, error) { return s.store.Model(ctx, r) })
}

func lockModel(ctx context.Context, tx *store.Tx, ref string) (store.Model, error) {
	return find("model", ref, func(r store.Ref) (store.Model, error) { return tx.LockModel(ctx, r) })
}

// Describe returns a model, after waiting up to wait for any fit of it to end.
func (s *Service) Describe(ctx context.Context, ref string, wait time.Duration) (Info, error) {
	waiting, cancel := s.waitFor(ctx, wait)
	defer cancel()
	for round := 0; ; round++ {
		record, err := s.record(ctx, ref)
		if err != nil {
			return Info{}, err
		}
		info, err := describe(record)
		if err != nil || !info.Fitting() || waiting.Err() != nil {
			return info, err
		}
		s.pause(waiting, info.Pending.ID, round)
	}
}

// List returns a page of models, oldest first, and the cursor of the next page.
func (s *Service) List(ctx context.Context, page Page) ([]Info, string, error) {
	records, next, err := paginate(page, func(m store.Model) string { return m.ID },
		func(after string, limit int) ([]store.Model, error) { return s.store.Models(ctx, after, limit) })
	if err != nil {
		return nil, "", err
	}
	infos := make([]Info, len(records))
	for i, record := range records {
		if infos[i], err = describe(record); err != nil {
			return nil, "", err
		}
	}
	return infos, next, nil
}

// Delete deletes a model, and cancels any fit of it.
func (c *Call) Delete(ctx context.Context, ref string, condition Precondition) error {
	var deleted store.Model
	_, replayed, err := change(ctx, c, func(tx *store.Tx) (none struct{}, err error) {
		if deleted, err = lockModel(ctx, tx, ref); err != nil {
			return none, err
		}
		if err := condition.check(deleted); err != nil {
			return none, err
		}
		return none, tx.DeleteModel(ctx, deleted.ID)
	})
	if err == nil && !replayed {
		c.cancelRun(deleted.Pending)
		c.cache.drop(deleted.ID)
	}
	return err
}

// Data returns a model's training rows and the model as it was with them. It needs no factor.
func (c *Call) Data(ctx context.Context, ref string) (Info, gp.Data, error) {
	for {
		info, err := c.Describe(ctx, ref, 0)
		if err != nil {
			return Info{}, gp.Data{}, err
		}
		fit, err := info.serving()
		if err != nil {
			return Info{}, gp.Data{}, err
		}
		data, err := c.rows(ctx, fit, 0)
		if !errors.Is(err, store.ErrNotFound) {
			return info, data, err
		}
		if err := c.replaced(ctx, info); err != nil {
			return Info{}, gp.Data{}, err
		}
	}
}

// rows reads the rows of a fit from one of its earlier sizes on.
func (c *Call) rows(ctx context.Context, fit *Fit, from int) (gp.Data, error) {
	bytes := fit.bytes(from)
	if err := c.Reserve(ctx, bytes, "the model's data"); err != nil {
		return gp.Data{}, err
	}
	data, err := c.store.Rows(ctx, fit.ID, fit.Layout, from, fit.Rows)
	if err != nil {
		c.Unreserve(bytes)
	}
	return data, err
}

// replaced explains why the rows of a serving fit were missing. It returns nil if another fit has taken its place.
func (s *Service) replaced(ctx context.Context, was Info) error {
	now, err := s.record(ctx, was.ID)
	if err == nil && now.Serving != nil && now.Serving.ID == was.Serving.ID {
		return errors.New("the store has lost rows of model " + was.ID)
	}
	return err
}
