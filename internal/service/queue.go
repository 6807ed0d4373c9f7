package service

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

// Fits wait in two lanes, so that a quick one never waits for a slow one.
const (
	shortLane    = "short"
	longLane     = "long"
	shortSeconds = 2
	maxQueued    = 100 // in each lane
)

func laneOf(cost model.Cost) string {
	if cost.Seconds < shortSeconds {
		return shortLane
	}
	return longLane
}

// fitJob asks a replica to start the queued fits of a lane, oldest first. It names no fit,
// because the fits' rows are the truth: a busy replica that holds a job keeps nothing from an idle one.
type fitJob struct{}

func (fitJob) Kind() string { return "fit" }

func (s *Service) startQueue() (err error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(_ context.Context, job *river.Job[fitJob]) error {
		if err := s.startQueued(s.taking, job.Queue); err != nil && s.taking.Err() == nil {
			s.log.Warn("cannot start a queued fit", "error", err) // recoverFits asks again
		}
		return nil
	}))
	s.jobs, err = river.NewClient(s.store.Jobs(), &river.Config{
		Workers:           workers,
		Queues:            map[string]river.QueueConfig{shortLane: {MaxWorkers: 1}, longLane: {MaxWorkers: 1}},
		PollOnly:          true,
		FetchCooldown:     10 * time.Millisecond,
		FetchPollInterval: 250 * time.Millisecond,
		JobTimeout:        -1,
		MaxAttempts:       1,
		Logger:            slog.New(warningsOnly{s.log.Handler()}),
	})
	if err != nil {
		return err
	}
	return s.jobs.Start(s.taking)
}

// warningsOnly drops the routine messages of a library.
type warningsOnly struct{ slog.Handler }

func (w warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}

// admit makes a place in a lane for a new fit, unless the lane is full.
func (s *Service) admit(ctx context.Context, tx *store.Tx, lane string) error {
	length, err := tx.QueueLength(ctx, lane)
	if err != nil {
		return err
	}
	if length >= maxQueued {
		return gp.Errorf(gp.Busy, CodeQueueFull, "%d fits are already waiting; try again when some have ended", length)
	}
	return s.addJob(ctx, tx, lane)
}

func (s *Service) addJob(ctx context.Context, tx *store.Tx, lane string) error {
	_, err := s.jobs.InsertTx(ctx, tx.SQL(), fitJob{}, &river.InsertOpts{Queue: lane})
	return store.Unavailable(err)
}

// remind adds a job for a lane that has queued fits, unless one is already on offer.
func (s *Service) remind(ctx context.Context, lane string) error {
	offered, err := s.jobs.JobList(ctx, river.NewJobListParams().Queues(lane).States(rivertype.JobStateAvailable).First(1))
	if err != nil || len(offered.Jobs) > 0 {
		return err
	}
	return s.store.Update(ctx, func(tx *store.Tx) error { return s.addJob(ctx, tx, lane) })
}

// startQueued starts the fits of a lane as slots come free, until none is queued.
func (s *Service) startQueued(ctx context.Context, lane string) error {
	for ctx.Err() == nil && s.lanes[lane].take(ctx) {
		fit, err := s.store.NextQueued(ctx, lane)
		if err != nil {
			s.lanes[lane].free()
			return ignoreNotFound(err)
		}
		if err := s.resume(ctx, fit); err != nil {
			s.lanes[lane].free()
			if !errors.Is(err, store.ErrNotFound) && !errors.Is(err, errNoRoom) {
				return err
			}
		}
	}
	return nil
}

var errNoRoom = errors.New("no memory for the fit")

// resume launches a queued fit in the slot that the caller has taken, if it can get the memory and then the fit.
func (s *Service) resume(ctx context.Context, fit store.Fit) error {
	queued, err := describeFit(&fit)
	if err != nil {
		return err
	}
	c := s.Begin()
	defer c.End()
	if fit.Bytes > s.budget.Largest() {
		return s.refuse(ctx, fit, s.tooLarge("the fit", fit.Bytes, "use fewer rows"))
	}
	waiting, cancel := context.WithTimeout(ctx, s.lease/3)
	defer cancel()
	if c.hold.Grow(waiting, fit.Bytes) != nil {
		return errNoRoom
	}
	data, err := s.store.Rows(ctx, fit.ID, queued.Layout, 0, fit.Rows)
	if err != nil {
		return err
	}
	if fit, err = s.claim(ctx, fit); err != nil {
		return err
	}
	c.launch(fit, queued.Spec, data)
	return nil
}

func (s *Service) claim(ctx context.Context, fit store.Fit) (store.Fit, error) {
	fit.State, fit.Attempt = store.Running, newID()
	return fit, s.store.Update(ctx, func(tx *store.Tx) error { return tx.Claim(ctx, fit, s.lease) })
}

// refuse fails a queued fit that was accepted with more memory than this replica has.
func (s *Service) refuse(ctx context.Context, fit store.Fit, failure *gp.Error) error {
	fit, err := s.claim(ctx, fit)
	if err != nil {
		return err
	}
	return cmp.Or(s.fail(ctx, fit, failure, causeInput), errNoRoom)
}
