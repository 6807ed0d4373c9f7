package study

import (
	"context"
	"math/rand/v2"
	"slices"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
)

const (
	// supposedRows is how many of the latest pending trials, and of the latest failed ones, the surrogate takes into account.
	supposedRows = 360
	// negligibleGain is the expected improvement, in standard deviations of the warped losses, that counts as none.
	negligibleGain = 1e-4
	// threadedRows is the number of trials from which more than one goroutine helps.
	threadedRows = 150
)

// Ask returns count pending trials with no ID, or as many as a finite space has left.
func (s Study) Ask(ctx context.Context, trials []Trial, count int) ([]Trial, error) {
	if err := CheckRoom(len(trials), count); err != nil {
		return nil, err
	}
	rows, err := s.propose(workers(ctx, trials), trials, count)
	if err != nil {
		return nil, err
	}
	if rows.Len() == 0 {
		return nil, gp.Errorf(gp.Conflict, "space_exhausted", "every point of the space has been tried or is pending; read the study for the best")
	}
	asked := make([]Trial, rows.Len())
	for i := range asked {
		asked[i] = Trial{State: Pending, Point: s.Space.values(rows.Row(i))}
	}
	return asked, nil
}

func workers(ctx context.Context, trials []Trial) context.Context {
	if len(trials) < threadedRows {
		return linalg.WithWorkers(ctx, 1)
	}
	return ctx
}

func (s Study) propose(ctx context.Context, trials []Trial, count int) (gp.Rows, error) {
	hunt := &search{
		effort: askEffort(len(trials), count), negligible: negligibleGain,
		region: s.Space.region(), rng: rand.New(rand.NewPCG(s.Seed, uint64(len(trials)))),
		taken: s.Space.coordinates(inState(trials, Pending, Complete, Failed)), pending: s.Space.coordinates(inState(trials, Pending)),
	}
	complete := inState(trials, Complete)
	if size := s.openingSize(); hunt.taken.Len() < size || 2*len(complete) < size || !varies(complete) {
		return s.open(hunt, len(trials), count), nil
	}
	fitted, err := s.surrogate(ctx, complete)
	if err != nil {
		return gp.Rows{}, err
	}
	for i, length := range fitted.lengthscales {
		hunt.region[i].stride = min(length, 3)
	}
	if hunt.acquisition, err = newAcquisition(ctx, fitted.Latent, Minimize); err != nil {
		return gp.Rows{}, err
	}
	if err := hunt.avoidFailures(ctx, s, trials); err != nil {
		return gp.Rows{}, err
	}
	if err := hunt.expect(ctx, latest(hunt.pending)); err != nil {
		return gp.Rows{}, err
	}
	chosen, err := hunt.choose(ctx, count)
	return chosen.x, err
}

// askEffort spends less on each point of a large batch in a large study.
func askEffort(trials, count int) effort {
	if count*min(trials+count, heldRows) > 5000 {
		return hasty
	}
	return thorough
}

func latest(rows gp.Rows) gp.Rows { return rows.Slice(max(rows.Len()-supposedRows, 0), rows.Len()) }

// Cost estimates the work of asking for count points, or with 0 of finding the Standing, in a study of so many trials.
// The memory includes the trials and a few copies of them.
func (s Study) Cost(trials, count int) gp.Cost {
	const evaluations = 20 // of the likelihood
	width, learned, held := len(s.Space), float64(min(trials, learnedRows)), min(trials, heldRows+2*supposedRows)+count
	e := askEffort(trials, count)
	predicted := count * (2*e.samples + 40*e.starts*e.steps) // a gradient costs as much as 20 variances
	flops := evaluations*learned*learned*(learned+30*float64(width)) + float64(held*(held/3+predicted))*float64(held+10*width)
	scored := count * e.samples * width // rows of the search: samples, and neighbours along each axis
	return gp.Cost{
		Bytes:   int64((trials+count)*(512+4*8*width)+4*8*width*(4*held+min(scored, 4*e.samples*width))) + 3*linalg.FactorBytes(held),
		Seconds: linalg.Seconds(flops),
	}
}

// Clash reports whether two sets of trials have a point in common, or nearly.
func (s Space) Clash(some, others []Trial) bool {
	r, taken := s.region(), s.coordinates(others)
	points := slices.Collect(slices.Chunk(s.coordinates(some).Values, len(s)))
	return slices.ContainsFunc(points, func(x []float64) bool { return r.holds(taken, x, pendingGap) })
}
