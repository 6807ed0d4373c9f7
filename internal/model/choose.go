package model

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/model/auto"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// explore searches for the kernel's structure on a subset of the rows, and settles the transform.
// The log needs clear evidence. Where a first fit leaves that open, both scales are explored.
func (r *request) explore(ctx context.Context, watcher *watcher) (*auto.Search, error) {
	plain, err := auto.Begin(ctx, r.task(r.givenTransform(), watcher))
	if err != nil {
		return nil, err
	}
	if !r.mayTakeLog() {
		return plain, plain.Explore(ctx)
	}
	logged, err := auto.Begin(ctx, r.task(logTransform, watcher))
	if err != nil {
		return nil, err
	}
	y := logged.Best().Learner.Data.Y
	gain := func() float64 { return plain.Best().Score - logged.Best().Score - jacobian(y, logTransform) }
	if !(gain() > 0) {
		return plain, plain.Explore(ctx)
	}
	if err := cmp.Or(plain.Explore(ctx), logged.Explore(ctx)); err != nil || gain() < 3+0.01*float64(len(y)) {
		return plain, err
	}
	plainError, plainErr := leftOutError(ctx, plain, none)
	logError, logErr := leftOutError(ctx, logged, logTransform)
	if err := cmp.Or(plainErr, logErr); err != nil || !(logError < 1.15*plainError) { // the means in y's units must not pay much for it
		return plain, err
	}
	r.Transform = logTransform
	return logged, nil
}

// givenTransform returns the transform, which is none until the log has proved better.
func (r *request) givenTransform() string {
	if r.Transform == automatic {
		return none
	}
	return r.Transform
}

// mayTakeLog reports whether the choice is open, and y varies enough in ratio for the log to be more than a change of units.
func (r *request) mayTakeLog() bool {
	low := floats.Min(r.data.Y)
	return r.Transform == automatic && r.noise == (kernel.Value{}) && r.PriorMean == nil && r.data.Len() > 2 && low > 0 && floats.Max(r.data.Y) > 1.5*low
}

// leftOutError returns the size of a search's leave-one-out errors in y's units.
func leftOutError(ctx context.Context, search *auto.Search, transform string) (float64, error) {
	left, err := search.LeaveOneOut(ctx)
	if err != nil {
		return 0, err
	}
	y := search.Best().Learner.Data.Y
	b := belief{Moments: gp.Moments{Mean: left.Mean, Variance: left.Variance}, noise: make([]float64, len(y)), log: transform == logTransform}
	return floats.Distance(b.means(), each(len(y), func(i int) float64 { return b.fromLatent(i, y[i], true) }), 2), nil
}

// learnAuto chooses the kernel and learns it exactly. More rows can show more structure, and a rougher or smoother
// function, so the search takes a second look at as many as it can afford beside the final descent.
func (r *request) learnAuto(ctx context.Context, watcher *watcher) (choice, error) {
	const cheapRows = 1000
	search, err := r.explore(ctx, watcher)
	if err != nil {
		return choice{}, err
	}
	rows, look := search.Task().Data.Len(), search.Explore
	if rows > cheapRows {
		rows, look = max(rows/3, 2*cheapRows/3), search.Refine
	}
	if more, err := search.Widen(ctx, rows); err != nil {
		return choice{}, err
	} else if more {
		if err := look(ctx); err != nil {
			return choice{}, err
		}
	}
	estimate, err := search.Finish(ctx)
	return choice{Estimate: estimate, transform: r.givenTransform()}, err
}
