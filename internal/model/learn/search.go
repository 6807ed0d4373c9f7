package learn

import (
	"context"
	"slices"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/optimize"
)

const (
	firstRows = 96   // the fewest rows in a subset
	growth    = 3    // from one subset to the next
	carried   = 3    // optima that go on to more rows
	finerRows = 2048 // the most at which one more descent on all rows is cheap
	loose     = 0.1  // the tolerance on subsets, in nats
)

// Search finds the best optimum of the exact likelihood that it can. It descends from many starts on a
// few rows, carries the best distinct optima to ever more rows, and finishes them on all.
//
// It does so on two tracks. Rows from everywhere show the broad shape, but a thinned series makes its
// own season look like noise; so the second track sees only patches, at the data's true density.
func (l *Learner) Search(ctx context.Context) (Estimate, error) {
	if l.Count() == 0 || !l.varies {
		return l.Start(), nil
	}
	periods, base, err := l.periods(ctx)
	if err != nil {
		return Estimate{}, err
	}
	broad := track{rows: l.Subset, sure: append(periods, l.shaped(base, 1, 0), l.shaped(base, 3, -3)), guesses: l.guesses(base, 1), runs: 4}
	local := track{
		rows: func(size int) gp.Data { return l.patchy(size, 2, 2) },
		sure: []Estimate{l.shaped(base, 0, -3), l.shaped(base, 0.5, -2)}, guesses: l.guesses(base, 2), runs: 1,
	}
	tracks := []track{broad, local}
	if !l.hasDetail() {
		broad.sure = append(broad.sure, local.sure[0])
		tracks = []track{broad}
	}
	var finalists []Estimate
	for _, t := range tracks {
		found, err := l.climb(ctx, t)
		if err != nil {
			return Estimate{}, err
		}
		finalists = append(finalists, found...)
	}
	best, err := l.Finish(ctx, finalists...)
	if err != nil || l.Data.Len() > finerRows || len(l.kernel.Reads()) < 2 {
		return best, err
	}
	return l.challenge(ctx, l.On(ctx, l.Data), best, l.finer(best))
}

// hasDetail reports whether the rows are dense enough for a function much finer than the typical start.
func (l *Learner) hasDetail() bool {
	return slices.ContainsFunc(l.variables, func(v variable) bool { return v.typical-v.dense > 0.7 })
}

// periods returns the most likely starts from the periodogram, and the start to vary for all others.
func (l *Learner) periods(ctx context.Context) (starts []Estimate, base []float64, err error) {
	const kept = 4
	if starts = l.periodStarts(); len(starts) == 0 {
		return nil, l.Start().x, nil
	}
	if starts, err = l.On(ctx, l.Subset(2*l.sizes()[0])).Score(ctx, starts); err != nil {
		return nil, nil, err
	}
	return starts[:min(kept, len(starts))], starts[0].x, nil
}

// track is one line of search.
type track struct {
	rows    func(size int) gp.Data
	sure    []Estimate // all are descended from
	guesses []Estimate // the best few are
	runs    int        // how many
}

// climb returns a track's best distinct optima on its largest subset.
func (l *Learner) climb(ctx context.Context, t track) ([]Estimate, error) {
	var field []Estimate
	for stage, size := range l.sizes() {
		r, err := l.On(ctx, t.rows(size)), error(nil)
		if stage == 0 {
			if field, err = r.Score(ctx, l.unlike(t.guesses)); err != nil {
				return nil, err
			}
			field = l.unlike(slices.Concat(t.sure, field[:min(t.runs, len(field))]))
		}
		if field, err = r.Descend(ctx, field, Effort{Tolerance: loose, Evaluations: 30}); err != nil {
			return nil, err
		}
		field = l.contenders(field, size)
		field = field[:min(len(field), carried)]
	}
	return field, nil
}

// sizes returns the number of rows in each round before the last, which has all of them. Few rows get one round on all.
func (l *Learner) sizes() []int {
	var sizes []int
	fewest := max(firstRows, 4*l.Count())
	for size := l.Data.Len(); size >= 2*fewest; {
		size = max(size/growth, fewest) / linalg.Lanes * linalg.Lanes
		sizes = slices.Insert(sizes, 0, size)
	}
	if sizes == nil {
		return []int{l.Data.Len()}
	}
	return sizes
}

// Finish descends on all rows from the most promising of some estimates, and then from the others for as long as they might win.
func (l *Learner) Finish(ctx context.Context, field ...Estimate) (Estimate, error) {
	r, err := l.On(ctx, l.Data), error(nil)
	if field = l.unlike(field); len(field) > 1 {
		if field, err = r.Score(ctx, field); err != nil {
			return Estimate{}, err
		}
	}
	best, err := l.Descend(ctx, r.likelihood(0), field[0], l.finalEffort())
	for i := 1; err == nil && i < min(len(field), carried); i++ {
		best, err = l.challenge(ctx, r, best, field[i])
	}
	return best, err
}

func (l *Learner) finalEffort() Effort {
	return Effort{Tolerance: max(1e-3, 1e-5*float64(l.Data.Len())), Evaluations: 200}
}

// challenge descends from another start for as long as it might beat the best, and returns the winner.
func (l *Learner) challenge(ctx context.Context, r *Round, best, from Estimate) (Estimate, error) {
	effort := l.finalEffort()
	effort.rival = &best
	found, err := l.Descend(ctx, r.likelihood(0), from, effort)
	if err == nil && found.Objective < best.Objective-effort.Tolerance && found.Stop != optimize.Abandoned {
		return found, nil
	}
	return best, err
}

// unlike drops each estimate that is near an earlier one.
func (l *Learner) unlike(field []Estimate) []Estimate {
	var kept []Estimate
	for _, e := range field {
		if !slices.ContainsFunc(kept, func(earlier Estimate) bool { return l.alike(e.x, earlier.x) }) {
			kept = append(kept, e)
		}
	}
	return kept
}

// contenders drops, from a sorted field, optima that a better one repeats or leaves far behind.
func (l *Learner) contenders(field []Estimate, rows int) []Estimate {
	kept := []Estimate{field[0]}
	for _, e := range l.unlike(field)[1:] {
		behind, last := e.Objective-field[0].Objective, kept[len(kept)-1]
		if behind < 5+min(0.1*float64(rows), 60) && e.Objective-last.Objective > loose {
			kept = append(kept, e)
		}
	}
	return kept
}
