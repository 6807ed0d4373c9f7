package model

import (
	"cmp"
	"context"
	"slices"

	"gpserver/internal/model/gp"
	"gpserver/internal/model/large"
	"gpserver/internal/model/learn"
)

const (
	// exactRows is the most rows that the automatic method fits exactly.
	exactRows = 5_000
	// grownExactRows is the most that it keeps exact under appends, which cost far less than a fit.
	grownExactRows = 8_000
	// startRows is how many rows an approximation's search for a start sees.
	startRows = 1_008
)

// checkMethod checks the sizes, each of which implies its method.
func (r *request) checkMethod() error {
	for _, size := range []struct {
		field, method string
		value, most   int
	}{{"inducing_points", large.Inducing, r.InducingPoints, gp.MaxInducing}, {"neighbors", large.Vecchia, r.Neighbors, gp.MaxNeighbors}} {
		switch {
		case size.value == 0:
			continue
		case size.value < 0 || size.value > size.most:
			return invalid("/"+size.field, "invalid_option", "%s must be from 1 to %d, not %d", size.field, size.most, size.value)
		case r.Method != automatic && r.Method != size.method:
			return invalid("/"+size.field, "invalid_option", "%s is the size of the method %s, not of %s; leave it out, or change the method", size.field, size.method, r.Method)
		}
		r.Method = size.method
	}
	return nil
}

// isExact reports whether so many rows are fitted exactly.
func (s Spec) isExact(rows int) bool {
	return s.Method == exactMethod || s.isAutomatic() && rows <= exactRows
}

// isAutomatic reports whether the method is the service's to choose.
func (s Spec) isAutomatic() bool {
	return (s.Method == "" || s.Method == automatic) && s.InducingPoints == 0 && s.Neighbors == 0
}

// outgrowsExact reports whether an exact model should change its method on reaching so many rows by appends.
func (s Spec) outgrowsExact(rows int) bool { return s.isAutomatic() && rows > grownExactRows }

// approximation returns what is given of the approximate method.
func (s Spec) approximation() large.Method {
	switch {
	case s.InducingPoints > 0:
		return large.Method{Name: large.Inducing, Size: s.InducingPoints}
	case s.Neighbors > 0:
		return large.Method{Name: large.Vecchia, Size: s.Neighbors}
	default:
		return large.Method{Name: s.Method}
	}
}

// pointLimit returns the number of inducing points that appends may not reach: half as many again as a fit may take.
func (s Spec) pointLimit(rows int) int {
	return cmp.Or(s.InducingPoints, large.MostPoints(rows))*3/2 + 2
}

func (s Spec) chooser(data gp.Data, mean *float64, noiseless bool) *large.Chooser {
	if noiseless && s.isAutomatic() {
		s.Method = large.Vecchia
	}
	return large.New(data, mean, s.approximation())
}

// noiseless reports whether some row has no noise, given what all rows have besides their own.
func noiseless(shared float64, data gp.Data) bool {
	return shared == 0 && (data.Noise == nil || slices.Contains(data.Noise, 0))
}

func (r *request) noiseless() bool { return r.noise.Fixed && noiseless(r.noise.Number, r.data) }

func (r *request) checkNoiseForMethod() error {
	if r.Method == large.Inducing && r.noiseless() {
		return invalid("/method", "invalid_option", "inducing points smooth the data, so they cannot fit rows with no noise; use the method vecchia, or allow some noise")
	}
	return nil
}

// learnLarge searches exactly on some of the rows, and goes on from there with the approximations.
func (r *request) learnLarge(ctx context.Context, watcher *watcher) (choice, error) {
	start, err := r.start(ctx, watcher)
	if err != nil {
		return choice{}, err
	}
	chosen := choice{transform: r.givenTransform()}
	chooser := r.chooser(transformed(r.data, chosen.transform), r.PriorMean, r.noiseless())
	if chosen.Estimate, err = chooser.Learn(ctx, start, r.kernel == nil); err == nil {
		chosen.approximation, err = chooser.Settle(ctx, chosen.Kernel, chosen.Noise)
	}
	return chosen, err
}

// start returns an estimate for all the rows, learned on a few.
func (r *request) start(ctx context.Context, watcher *watcher) (learn.Estimate, error) {
	if r.kernel != nil {
		task := r.task(r.givenTransform(), watcher)
		few := task
		few.Data = task.Subset(startRows)
		found, err := learn.New(few, r.kernel).Search(ctx)
		if err != nil {
			return learn.Estimate{}, err
		}
		return learn.New(task, r.kernel).From(found.Kernel, found.Noise), nil
	}
	search, err := r.explore(ctx, watcher)
	if err != nil {
		return learn.Estimate{}, err
	}
	more, err := search.Widen(ctx, startRows)
	if err == nil && more {
		err = search.Explore(ctx)
	}
	return search.Start(), err
}
