package study

import (
	"context"
	"slices"
)

// pick chooses among the candidates, and leaves out those that equal a pending or chosen row.
func (q Query) pick(ctx context.Context, a *acquisition) (chosen scored, index []int, err error) {
	chosen.x.Width = q.Candidates.Width
	taken := slices.Collect(slices.Chunk(q.Pending.Values, q.Candidates.Width))
	all, err := a.evaluate(ctx, q.Candidates, false)
	for err == nil {
		best := all.bestBut(taken)
		if best < 0 {
			break
		}
		chosen.join(all.row(best))
		if index, taken = append(index, best), append(taken, all.x.Row(best)); len(index) == q.Count {
			break
		}
		if err = a.expect(ctx, all.row(best).x); err == nil {
			all, err = a.rescore(ctx, all, taken)
		}
	}
	return chosen, index, err
}

// rescore brings scores up to date after a row has been expected. A variance can only have fallen,
// so Explore is done once the best row is among the former leaders, which it scores first.
func (a *acquisition) rescore(ctx context.Context, all scored, taken [][]float64) (scored, error) {
	const fewest, most = 24, 6144
	for size := fewest; a.goal == Explore && size <= min(most, all.x.Len()/4); size *= 4 {
		leaders := top(all.score, 1, size)
		fresh, err := a.evaluate(ctx, all.x.Pick(leaders), false)
		if err != nil {
			return all, err
		}
		for i, row := range leaders {
			all.score[row] = fresh.score[i]
		}
		if slices.Contains(leaders, all.bestBut(taken)) {
			return all, nil
		}
	}
	return a.evaluate(ctx, all.x, false)
}

// bestBut returns the best row that is none of the taken, or -1. It sorts them.
func (s scored) bestBut(taken [][]float64) int {
	slices.SortFunc(taken, slices.Compare)
	best := -1
	for i, score := range s.score {
		if best < 0 || score > s.score[best] {
			if _, found := slices.BinarySearchFunc(taken, s.x.Row(i), slices.Compare); !found {
				best = i
			}
		}
	}
	return best
}
