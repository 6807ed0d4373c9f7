package service

import (
	"context"

	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

// maxLapses caps the attempts at a fit that may itself be what kills its replicas.
const maxLapses = 3

// recoverFits queues again the fits whose replicas have died, and sees that every queued fit is on offer.
// Each replica does this: only one can end an attempt, so they need no leader.
func (s *Service) recoverFits(ctx context.Context) error {
	lapsed, err := s.store.Lapsed(ctx)
	if err != nil {
		return err
	}
	for _, fit := range lapsed {
		if _, here := s.runs.Load(fit.ID); here {
			continue // it is the database that was away
		}
		if err := ignoreNotFound(s.recoverFit(ctx, fit)); err != nil {
			return err
		}
	}
	depth := 0
	for lane := range s.lanes {
		length, err := s.store.QueueLength(ctx, lane)
		if err == nil && length > 0 {
			err = s.remind(ctx, lane)
		}
		if err != nil {
			return err
		}
		depth += length
	}
	s.metrics.queuedFits.Set(float64(depth))
	return nil
}

func (s *Service) recoverFit(ctx context.Context, fit store.Fit) (err error) {
	if fit.Lapses++; fit.Lapses < maxLapses {
		err = s.requeue(ctx, fit)
	} else {
		err = s.fail(ctx, fit, gp.Errorf(gp.Conflict, "fit_interrupted", "the replica that ran this fit died %d times, "+
			"perhaps for lack of memory; use fewer rows, or set --memory further below the container's limit", fit.Lapses), causeLapsed)
	}
	if err == nil {
		s.metrics.lapsedFits.Inc()
		s.log.Warn("a fit lost its replica", "model", fit.ModelID, "times", fit.Lapses)
	}
	return err
}

// requeue ends an attempt, and leaves the fit for another.
func (s *Service) requeue(ctx context.Context, fit store.Fit) error {
	fit.State = store.Queued
	return s.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.EndAttempt(ctx, fit); err != nil {
			return err
		}
		return s.addJob(ctx, tx, fit.Lane)
	})
}

// fail ends an attempt, and the fit with it.
func (s *Service) fail(ctx context.Context, fit store.Fit, failure *gp.Error, cause string) (err error) {
	fit.State = store.Failed
	if fit.Failure, err = encodeFailure(failure); err != nil {
		return err
	}
	if err = s.store.Update(ctx, func(tx *store.Tx) error { return tx.EndAttempt(ctx, fit) }); err == nil {
		s.metrics.failedFits.WithLabelValues(cause).Inc()
	}
	return err
}
