package vecchia

import (
	"math"
	"math/rand/v2"
	"slices"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

const (
	lanes    = linalg.Lanes
	leafRows = 2 * lanes
)

// tree is a k-d tree whose leaves are panels, so that SIMD measures their distances.
// Node 1 is the root, and node i has the children 2i and 2i+1, which halve its leaves.
type tree struct {
	space   kernel.Space
	ordered int     // how many coordinates are not categories
	rows    []int32 // leaf by leaf
	panels  []float64
	boxes   []float64 // each node's lowest coordinates, then its highest
}

// newTree indexes some rows of x in O(n log n). The same rows give the same tree.
func newTree(space kernel.Space, x gp.Rows, rows []int32) *tree {
	t := &tree{space: space, rows: slices.Clone(rows), ordered: len(space)}
	if i := slices.IndexFunc(space, func(c kernel.Coordinate) bool { return c.Category }); i >= 0 {
		t.ordered = i
	}
	shuffle(t.rows) // rows that tie are then a fair sample, however the data are sorted
	arrange(space, x, t.rows, leafRows)
	t.panels = make([]float64, linalg.Padded(len(rows))*len(space))
	for i, row := range t.rows {
		panel, values := t.panel(i/lanes), x.Row(int(row))
		for d := range space {
			panel[d*lanes+i%lanes] = space[d].Of(values)
		}
	}
	t.boxes = make([]float64, 4*t.leaves()*2*len(space))
	if len(rows) > 0 {
		t.bound(1, 0, t.leaves())
	}
	return t
}

func shuffle(rows []int32) {
	rand.New(rand.NewPCG(7, 7)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
}

// treeBytes returns the memory of a tree of so many rows and coordinates.
func treeBytes(rows, coordinates int) int64 {
	return int64(rows+leafRows) * int64(4+8*coordinates+64*coordinates/leafRows+1)
}

func (t *tree) leaves() int { return (len(t.rows) + leafRows - 1) / leafRows }

func (t *tree) panel(i int) []float64 { return t.panels[i*len(t.space)*lanes:][:len(t.space)*lanes] }

func (t *tree) box(node int) (low, high []float64) {
	width := len(t.space)
	return t.boxes[2*node*width:][:width], t.boxes[(2*node+1)*width:][:width]
}

// bound sets the boxes of a node that holds the given leaves, and of those under it.
func (t *tree) bound(node, from, to int) {
	low, high := t.box(node)
	if middle := (from + to) / 2; middle > from {
		t.bound(2*node, from, middle)
		t.bound(2*node+1, middle, to)
		leftLow, leftHigh := t.box(2 * node)
		rightLow, rightHigh := t.box(2*node + 1)
		for d := range low {
			low[d], high[d] = min(leftLow[d], rightLow[d]), max(leftHigh[d], rightHigh[d])
		}
		return
	}
	for d := range low {
		low[d], high[d] = math.Inf(1), math.Inf(-1)
		for at := from * leafRows; at < min(to*leafRows, len(t.rows)); at += lanes {
			values := t.panel(at / lanes)[d*lanes:][:min(lanes, len(t.rows)-at)]
			low[d], high[d] = min(low[d], slices.Min(values)), max(high[d], slices.Max(values))
		}
	}
}

// gap returns the squared distance from a point to a node's box.
func (t *tree) gap(node int, point []float64) (sum float64) {
	low, high := t.box(node)
	for d, value := range point[:t.ordered] {
		below, above := low[d]-value, value-high[d]
		outside := (below + math.Abs(below) + above + math.Abs(above)) / 2
		sum += outside * outside
	}
	for d := t.ordered; d < len(point); d++ {
		if point[d] < low[d] || point[d] > high[d] {
			sum += t.space[d].Rate * t.space[d].Rate
		}
	}
	return sum
}
