package vecchia

import (
	"context"
	"slices"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// group is one factor of the likelihood: some nearby rows, given their neighbours among the rows of earlier groups.
type group struct {
	rows  []int32 // the neighbours first
	given int     // how many they are
}

// planner orders rows and finds their groups. The order is at random, in levels that double in size, so early
// groups span the data and later ones fill in the detail. Within a level, nearby rows share a group and its factorisation.
type planner struct {
	spaces    []kernel.Space
	x         gp.Rows
	neighbors int
	first     int     // the rows before this one are already conditioned on
	order     []int32 // of the others
	place     []int32 // of each of them in the order
	groups    []group
}

func newPlanner(spaces []kernel.Space, x gp.Rows, first, neighbors int) *planner {
	p := &planner{spaces: spaces, x: x, neighbors: neighbors, first: first, order: sample(first, x.Len(), 0), place: make([]int32, x.Len()-first)}
	shuffle(p.order)
	return p
}

// groupRows returns how many rows share so many neighbours.
func groupRows(neighbors int) int { return max(neighbors/4/lanes, 1) * lanes }

// plan returns the groups of the rows of x, in O(n log n). It keeps only about perLevel rows of each level.
func plan(ctx context.Context, spaces []kernel.Space, x gp.Rows, neighbors, perLevel int) ([]group, error) {
	p := newPlanner(spaces, x, 0, neighbors)
	for from, to := 0, groupRows(neighbors); from < x.Len(); from, to = to, 2*to {
		to = min(to, x.Len())
		sources := make([][]*tree, len(spaces))
		err := linalg.Parallel(ctx, len(spaces), func(_, i int) error {
			sources[i] = []*tree{newTree(spaces[i], x, p.order[:to])}
			return nil
		})
		if err == nil {
			err = p.addLevel(ctx, from, to, perLevel, sources)
		}
		if err != nil {
			return nil, err
		}
	}
	return p.groups, nil
}

// addLevel adds groups for up to most rows of a range of the order. For each space it takes trees that hold them and all earlier rows.
func (p *planner) addLevel(ctx context.Context, from, to, most int, sources [][]*tree) error {
	size := groupRows(p.neighbors)
	arrange(p.spaces[0], p.x, p.order[from:to], size)
	for at := from; at < to; at++ {
		p.place[int(p.order[at])-p.first] = int32(at)
	}
	all := (to - from + size - 1) / size
	groups, gatherings := make([]group, min(all, (most+size-1)/size)), make([]gathering, linalg.Workers(ctx))
	err := linalg.Parallel(ctx, len(groups), func(worker, i int) error {
		start := from + i*all/len(groups)*size
		groups[i] = p.group(&gatherings[worker], start, p.order[start:min(start+size, to)], sources)
		return nil
	})
	p.groups = append(p.groups, groups...)
	return err
}

// group lets its rows, which begin at a place in the order, take turns to choose their neighbours, and the spaces likewise.
func (p *planner) group(g *gathering, start int, own []int32, sources [][]*tree) group {
	g.reset(p.x.Len(), func(row int32) bool { return int(row) < p.first || int(p.place[int(row)-p.first]) < start })
	count, turns := min(p.neighbors, p.first+start), max(len(own), len(sources))
	for turn := range turns {
		g.nearest(p.x.Row(int(own[turn%len(own)])), (count-len(g.rows))/(turns-turn), sources[turn%len(sources)]...)
	}
	return group{rows: slices.Concat(g.rows, own), given: len(g.rows)}
}
