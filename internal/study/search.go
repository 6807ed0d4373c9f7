package study

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gpserver/internal/model/gp"
)

// effort is the work of a search for one point.
type effort struct {
	samples int // from all over the region; half as many again are taken near the leaders
	starts  int // of climbs from each of those two sets
	steps   int // of a climb
}

var (
	lavish   = effort{samples: 3072, starts: 12, steps: 100}
	thorough = effort{samples: 384, starts: 4, steps: 40}
	hasty    = effort{samples: 96, starts: 2, steps: 15}
)

// hops is how many discrete axes a search may change after a climb.
const hops = 3

// cost estimates a search on a posterior.
func (e effort) cost(posterior gp.Posterior) gp.Cost {
	cost := posterior.Cost(2*e.samples, gp.Want{Variance: true})
	cost.Seconds += float64(e.steps) * posterior.Cost(2*e.starts, gp.Want{VarianceGradient: true}).Seconds
	return cost
}

// search finds, one after another, the points of a region that are most worth trying.
type search struct {
	*acquisition
	effort
	region         region
	rng            *rand.Rand
	taken, pending gp.Rows // points to keep clear of; pending ones are among the taken
	negligible     float64 // the worth under which the search counts as converged
	seen           scored  // the allowed points that the search for the present point has scored
}

// choose returns up to count points, each chosen as if the earlier ones were under way. It returns fewer if no more are left.
func (s *search) choose(ctx context.Context, count int) (scored, error) {
	chosen := scored{x: gp.Rows{Width: len(s.region)}}
	for i := range count {
		next, err := s.next(ctx)
		if err != nil || next.x.Len() == 0 {
			return chosen, err
		}
		chosen.join(next)
		s.taken.Values, s.pending.Values = append(s.taken.Values, next.x.Values...), append(s.pending.Values, next.x.Values...)
		if i+1 < count {
			if err := s.expect(ctx, next.x); err != nil {
				return chosen, err
			}
		}
	}
	return chosen, nil
}

// next returns the best point that is free, or no row.
//
// Once it has converged, improvement would go on polishing one optimum for ever. Two points in three
// then go to look for another: each is the least known of a few, since the very least known are corners.
func (s *search) next(ctx context.Context) (scored, error) {
	const few = 8
	s.seen = scored{x: gp.Rows{Width: len(s.region), Values: s.seen.x.Values[:0]}}
	if err := s.survey(ctx); err != nil {
		return scored{}, err
	}
	best, err := s.bestFree(ctx, s.seen)
	if err != nil || best.x.Len() == 0 || !(math.Exp(best.score[0]) < s.negligible) || s.taken.Len()%3 == 0 {
		return best, err
	}
	explorer := *s.acquisition
	explorer.goal = Explore
	far, err := explorer.evaluate(ctx, s.region.scatter(s.rng, few), false)
	if err != nil {
		return scored{}, err
	}
	return s.bestFree(ctx, far)
}

// bestFree returns the best of some points that is free, or else any free point, or else no row.
func (s *search) bestFree(ctx context.Context, among scored) (scored, error) {
	for _, i := range top(among.score, 1, s.samples/2) {
		if x := among.x.Row(i); !s.region.holds(s.pending, x, pendingGap) && !s.region.holds(s.taken, x, sameGap) {
			return among.row(i), nil
		}
	}
	x := s.region.vacancy(s.rng, s.taken, among.x.Row(0))
	if x == nil {
		return scored{}, nil
	}
	return s.evaluate(ctx, gp.Rows{Width: len(x), Values: x}, false)
}

// survey scores samples, climbs from the best, and then tries changing the discrete axes of the summits.
func (s *search) survey(ctx context.Context) error {
	far, err := s.look(ctx, s.region.scatter(s.rng, s.samples), s.starts)
	if err != nil {
		return err
	}
	near, err := s.look(ctx, s.region.around(s.rng, s.leaders, s.samples/2), s.starts)
	if err != nil {
		return err
	}
	far.Values = append(far.Values, near.Values...)
	summits, err := s.ascend(ctx, s.region, far)
	if err != nil || !slices.ContainsFunc(s.region, axis.discrete) {
		return err
	}
	for range hops {
		for i := range summits.Len() {
			options := s.region.neighbours(s.rng, summits.Row(i))
			options.Values = append(options.Values, summits.Row(i)...)
			best, err := s.look(ctx, options, 1)
			if err != nil {
				return err
			}
			copy(summits.Row(i), best.Values)
		}
	}
	held := slices.Clone(s.region)
	for j, a := range held {
		if a.discrete() {
			held[j].stride = 0
		}
	}
	_, err = s.ascend(ctx, held, summits)
	return err
}

// ascend climbs, and returns the better half of the summits, each moved to the nearest allowed point.
func (s *search) ascend(ctx context.Context, r region, starts gp.Rows) (gp.Rows, error) {
	summits, err := s.climb(ctx, r, starts, s.steps)
	if err != nil {
		return gp.Rows{}, err
	}
	for i, x := range summits.Values {
		summits.Values[i] = r[i%len(r)].snap(x)
	}
	return s.look(ctx, summits, s.starts)
}

// look scores allowed points, and returns the best few.
func (s *search) look(ctx context.Context, x gp.Rows, few int) (gp.Rows, error) {
	found, err := s.evaluate(ctx, x, false)
	s.seen.join(found)
	return x.Pick(top(found.score, 1, few)), err
}
