package study

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
)

// Query asks a model where to observe next, either within Bounds or among Candidates.
type Query struct {
	Goal       Goal
	Bounds     [][2]float64 // those of a category are its first and last level
	Candidates gp.Rows
	Pending    gp.Rows // being observed already
	Count      int
}

// Suggestion holds rows in the order in which they were chosen, each as if the earlier ones were pending.
type Suggestion struct {
	X           gp.Rows
	Acquisition []float64 // the expected improvement, or for Explore the variance of f, in y's units
	Index       []int     // among the candidates, if there were any
}

// largestBound keeps squared distances finite.
const largestBound = 1e60

func (q Query) check(inputs []gp.Input) error {
	switch {
	case !slices.Contains([]Goal{Minimize, Maximize, Explore}, q.Goal):
		return invalid("/goal", "invalid_goal", "goal must be minimize, maximize or explore, not %s", gp.Quote(string(q.Goal)))
	case (q.Bounds == nil) == (q.Candidates.Len() == 0):
		return invalid("/bounds", "invalid_bounds", "give either bounds, as [[low, high], …] with a pair for each input, or candidates, as rows")
	}
	for i, pair := range q.Bounds {
		if low, high := pair[0], pair[1]; low > high || max(-low, high) > largestBound {
			return invalid(pointer("bounds", i), "invalid_bounds", "the bounds of %s must be [low, high] in that order, within ±%g", gp.Quote(inputs[i].Name), largestBound)
		}
	}
	return CheckCount(q.Count)
}

// effort returns the most that fits in about a second, or else the least.
func (q Query) effort(posterior gp.Posterior) effort {
	for _, e := range []effort{lavish, thorough} {
		if float64(q.Count)*e.cost(posterior).Seconds < 1 {
			return e
		}
	}
	return hasty
}

// SuggestCost checks a query, and estimates its work.
func SuggestCost(m *model.Model, q Query) (gp.Cost, error) {
	if err := q.check(m.Data().Inputs); err != nil {
		return gp.Cost{}, err
	}
	latent := m.Latent()
	cost, rows := latent.Cost(q.Candidates.Len(), gp.Want{Variance: true}), int64(q.Candidates.Len())
	if q.Bounds != nil {
		cost, rows = q.effort(latent).cost(latent), int64(4*lavish.samples*len(q.Bounds))
	}
	cost.Seconds *= float64(q.Count)
	cost.Bytes += 4 * 8 * rows
	if supposed := q.Pending.Len() + q.Count - 1; supposed > 0 {
		cost = cost.Plus(m.AppendCost(model.Spec{}, supposed)).Plus(gp.Cost{Bytes: 2 * m.Data().Bytes()})
	}
	return cost, nil
}

// Suggest answers a query. It returns fewer rows than were asked for if no more are left.
func Suggest(ctx context.Context, m *model.Model, q Query) (Suggestion, error) {
	if err := q.check(m.Data().Inputs); err != nil {
		return Suggestion{}, err
	}
	a, err := newAcquisition(ctx, m.Latent(), q.Goal)
	if err != nil {
		return Suggestion{}, err
	}
	if err := a.expect(ctx, q.Pending); err != nil {
		return Suggestion{}, err
	}
	var chosen scored
	var index []int
	if q.Bounds != nil {
		chosen, err = q.search(a).choose(ctx, q.Count)
	} else {
		chosen, index, err = q.pick(ctx, a)
	}
	if err != nil {
		return Suggestion{}, err
	}
	if chosen.x.Len() == 0 {
		return Suggestion{}, gp.Errorf(gp.Conflict, "space_exhausted", "every row that could be suggested is pending")
	}
	for i, score := range chosen.score {
		if chosen.score[i] = math.Exp(score); !(chosen.score[i] <= math.MaxFloat64) {
			return Suggestion{}, gp.Errorf(gp.Invalid, "out_of_range", "the result overflows; the rows are too far from the training data, so check their units")
		}
	}
	return Suggestion{X: chosen.x, Acquisition: chosen.score, Index: index}, nil
}

func (q Query) search(a *acquisition) *search {
	s := &search{acquisition: a, effort: q.effort(a), rng: rand.New(rand.NewPCG(1, 1))}
	for i, pair := range q.Bounds {
		s.region = append(s.region, axis{low: pair[0], high: pair[1], stride: pair[1] - pair[0], levels: len(a.Data.Inputs[i].Levels)})
	}
	s.taken = gp.Rows{Width: len(s.region), Values: slices.Clip(q.Pending.Values)}
	s.pending = s.taken
	return s
}
