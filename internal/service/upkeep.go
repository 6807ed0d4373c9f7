package service

import (
	"context"
	"time"

	"gpserver/internal/store"
)

const (
	warmInterval = 200 * time.Millisecond
	// warmWindow allows for the time between a change's stamp and its commit. A change that it misses is loaded on demand.
	warmWindow = 3 * time.Second
)

// warm loads the new versions of cached models before they are asked for.
func (s *Service) warm(ctx context.Context) error {
	if s.cache.size() == 0 {
		return nil
	}
	heads, err := s.store.ChangedHeads(ctx, warmWindow)
	for _, head := range heads {
		if entry := s.cache.peek(head.ID); entry == nil || entry.head == head || s.turns.busy(head.ID) {
			continue
		}
		s.spawn(func() {
			loader := s.Begin()
			defer loader.End()
			_, _ = loader.loadInTurn(ctx, head) // the next call for the model meets any error, and reports it
		})
	}
	return err
}

// tidy frees the models that other replicas have deleted, and expires idempotency keys.
func (s *Service) tidy(ctx context.Context) error {
	if gone := s.cache.snapshot(); len(gone) > 0 {
		heads, err := s.store.Heads(ctx)
		if err != nil {
			return err
		}
		for _, head := range heads {
			delete(gone, head.ID)
		}
		for id := range gone {
			s.cache.drop(id)
		}
	}
	return s.store.Update(ctx, func(tx *store.Tx) error { return tx.ExpireReceipts(ctx, receiptLifetime) })
}
