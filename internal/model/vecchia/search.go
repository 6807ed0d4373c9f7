package vecchia

import (
	"math"
	"slices"

	"gpserver/internal/linalg"
)

// A key holds a distance, rounded, above an index. Keys order as their distances do, and the
// rounding lets the index settle ties on a grid in the same way on every processor.
const indexBits = 1<<32 - 1

func key(distance float64, index int) uint64 {
	return (math.Float64bits(distance)+indexBits/2)&^indexBits | uint64(index)
}

// heap holds keys, the least first.
type heap []uint64

func (h *heap) push(key uint64) {
	keys, i := append(*h, key), len(*h)
	for ; i > 0 && keys[(i-1)/2] > key; i = (i - 1) / 2 {
		keys[i] = keys[(i-1)/2]
	}
	keys[i], *h = key, keys
}

func (h heap) replaceLeast(key uint64) {
	i := 0
	for child := 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1] < h[child] {
			child++
		}
		if h[child] >= key {
			break
		}
		h[i] = h[child]
	}
	h[i] = key
}

func (h *heap) pop() uint64 {
	least, last := (*h)[0], len(*h)-1
	(*h)[:max(last, 1)].replaceLeast((*h)[last])
	*h = (*h)[:last]
	return least
}

// branch is a node of a tree, with its leaves.
type branch struct {
	*tree
	node, from, to int
}

// gathering collects distinct rows over several searches. The zero value is ready for reset.
type gathering struct {
	rows    []int32
	taken   []uint64             // a bit for each of the data's rows
	allowed func(row int32) bool // nil for any

	wanted    int
	best      heap // of the search under way, each key inverted so that the farthest is first
	queue     heap // indexes branches
	branches  []branch
	point     []float64
	panel     []float64 // the point, as the first row of a panel
	distances [lanes]float64
}

func (g *gathering) reset(dataRows int, allowed func(row int32) bool) {
	for _, row := range g.rows {
		g.taken[row/64] = 0
	}
	g.rows, g.taken, g.allowed = g.rows[:0], linalg.Resize(g.taken, dataRows/64+1), allowed
}

func (g *gathering) has(row int32) bool { return g.taken[row/64]&(1<<(row%64)) != 0 }

func (g *gathering) take(row int32) {
	g.rows = append(g.rows, row)
	g.taken[row/64] |= 1 << (row % 64)
}

// nearest takes, nearest first, the count allowed rows that are nearest to x and not yet taken, from trees that share a space.
// It opens a limited number of leaves, the nearest first, so with many coordinates it may miss a few.
func (g *gathering) nearest(x []float64, count int, trees ...*tree) {
	if count <= 0 {
		return
	}
	space := trees[0].space
	g.wanted, g.best, g.queue, g.branches = count, g.best[:0], g.queue[:0], g.branches[:0]
	g.point, g.panel = linalg.Resize(g.point, len(space)), linalg.Resize(g.panel, len(space)*lanes)
	for d := range space {
		g.point[d] = space[d].Of(x)
		g.panel[d*lanes] = g.point[d]
	}
	for _, t := range trees {
		if len(t.rows) > 0 {
			g.postpone(branch{t, 1, 0, t.leaves()}, t.gap(1, g.point))
		}
	}
	for allowance := 12 + 2*count; len(g.queue) > 0 && (allowance > 0 || len(g.best) < count); allowance-- {
		next := g.queue.pop()
		if !g.promising(next) {
			break
		}
		g.descend(g.branches[next&indexBits])
	}
	slices.Sort(g.best)
	for _, inverted := range slices.Backward(g.best) {
		g.take(int32(^inverted & indexBits))
	}
}

// promising reports whether a key is nearer than the farthest of the best so far.
func (g *gathering) promising(key uint64) bool {
	return len(g.best) < g.wanted || key|indexBits < ^g.best[0]
}

func (g *gathering) postpone(b branch, gap float64) {
	if key := key(gap, len(g.branches)); g.promising(key) {
		g.queue.push(key)
		g.branches = append(g.branches, b)
	}
}

// descend scans the nearest leaf of a branch, and postpones the rest.
func (g *gathering) descend(b branch) {
	for b.to-b.from > 1 {
		middle := (b.from + b.to) / 2
		near, far := branch{b.tree, 2 * b.node, b.from, middle}, branch{b.tree, 2*b.node + 1, middle, b.to}
		nearGap, farGap := b.gap(near.node, g.point), b.gap(far.node, g.point)
		if farGap < nearGap {
			near, far, nearGap, farGap = far, near, farGap, nearGap
		}
		if !g.promising(key(nearGap, 0)) {
			return
		}
		g.postpone(far, farGap)
		b = near
	}
	for at := b.from * leafRows; at < min(b.to*leafRows, len(b.rows)); at += lanes {
		g.scan(b.tree, at)
	}
}

// scan offers the rows of the panel that begins at a place in the tree.
func (g *gathering) scan(t *tree, at int) {
	panel, distances := t.panel(at/lanes), g.distances[:]
	linalg.Distances(distances, panel[:t.ordered*lanes], g.panel)
	for d := t.ordered; d < len(t.space); d++ {
		for l, code := range panel[d*lanes:][:lanes] {
			if code != g.point[d] {
				distances[l] += t.space[d].Rate * t.space[d].Rate
			}
		}
	}
	for l, row := range t.rows[at:min(at+lanes, len(t.rows))] {
		inverted, full := ^key(distances[l], int(row)), len(g.best) == g.wanted
		switch {
		case full && inverted < g.best[0] || g.has(row) || g.allowed != nil && !g.allowed(row):
		case full:
			g.best.replaceLeast(inverted)
		default:
			g.best.push(inverted)
		}
	}
}
