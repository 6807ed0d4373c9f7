package inducing

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

const (
	lanes = linalg.Lanes
	tile  = linalg.Tile

	chunkRows = linalg.MaxGroup * lanes // are whitened together
	taskRows  = 6 * chunkRows           // are summed by one worker before its sums are merged
)

// The scalar sums, with r = y − centre.
const (
	squares  = iota // r²/D
	plain           // r/D
	weight          // 1/D
	logNoise        // log D
	missed          // (k(x, x) − v·v)/D
	scalarCount
)

// sums are all that a posterior keeps of its rows.
type sums struct {
	gram    [][]float64 // the lower triangle of V·D⁻¹·Vᵀ
	y, ones []float64   // V·D⁻¹·r and V·D⁻¹·1
	scalars [scalarCount]float64
}

func newSums(points int) *sums {
	s := &sums{y: make([]float64, linalg.Padded(points)), ones: make([]float64, linalg.Padded(points))}
	for i := range linalg.Panels(points) {
		s.gram = append(s.gram, make([]float64, (i+1)*tile))
	}
	return s
}

func (s *sums) vectors() [][]float64 {
	return append([][]float64{s.y, s.ones, s.scalars[:]}, s.gram...)
}

func (s *sums) add(other *sums) {
	own := s.vectors()
	for i, vector := range other.vectors() {
		floats.Add(own[i], vector)
	}
}

// chunk is one worker's view of a few rows.
type chunk struct {
	kernel.Scratch
	points kernel.Points
	v      [][]float64 // a row of Vᵀ for each of them
	missed []float64   // k(x, x) − v·v
}

// whiten makes c the rows of x.
func (c *chunk) whiten(ctx context.Context, b *exact.Basis, x gp.Rows) error {
	b.Kernel.Place(&c.points, x)
	size := linalg.Padded(b.Points.Len()) * lanes
	c.v, c.missed = linalg.Resize(c.v, c.points.Panels()), linalg.Resize(c.missed, linalg.Padded(x.Len()))
	for i := range c.v {
		c.v[i] = linalg.Resize(c.v[i], size)
		b.Kernel.Panel(&c.Scratch, c.v[i][:b.Points.Len()*lanes], c.points.Panel(i), &b.Points)
		clear(c.v[i][b.Points.Len()*lanes:])
	}
	err := b.Factor.SolvePanels(ctx, c.v)
	for i, v := range c.v {
		var explained [lanes]float64
		linalg.LaneDots(explained[:], v, v)
		own := c.missed[i*lanes:][:c.points.Used(i)]
		b.Kernel.Diagonal(&c.Scratch, own, c.points.Panel(i))
		floats.Sub(own, explained[:len(own)])
	}
	return err
}

// inChunks whitens the rows from one on, and visits each chunk on some worker. Between visits it calls merge, as linalg.Reduce does.
func (p *Posterior) inChunks(ctx context.Context, from int, visit func(worker int, c *chunk, first int), merge func(worker int)) error {
	chunks, n := make([]chunk, linalg.Workers(ctx)), p.data.Len()
	return linalg.Reduce(ctx, (n-from+taskRows-1)/taskRows, func(worker, task int) error {
		for first := from + task*taskRows; first < min(from+(task+1)*taskRows, n); first += chunkRows {
			if err := chunks[worker].whiten(ctx, &p.basis, p.data.X.Slice(first, min(first+chunkRows, n))); err != nil {
				return err
			}
			visit(worker, &chunks[worker], first)
		}
		return nil
	}, func(worker, _ int) { merge(worker) })
}

// stream adds the rows from one on to the sums.
func (p *Posterior) stream(ctx context.Context, from int) error {
	parts, turned := make([]*sums, linalg.Workers(ctx)), make([][][]float64, linalg.Workers(ctx))
	return p.inChunks(ctx, from, func(worker int, c *chunk, first int) {
		if parts[worker] == nil {
			parts[worker], turned[worker] = newSums(len(p.rows)), linalg.NewPanels(len(p.sums.gram), chunkRows)
		}
		p.sum(parts[worker], turned[worker], c, first)
	}, func(worker int) {
		p.sums.add(parts[worker])
		for _, vector := range parts[worker].vectors() {
			clear(vector)
		}
	})
}

// sum adds a chunk to s. The product sums over columns, so it first turns the chunk into V·D^−½, in the room given.
func (p *Posterior) sum(s *sums, room [][]float64, c *chunk, first int) {
	var scales, scaled [chunkRows]float64
	for i := range c.points.Len() {
		d, r := noise(p.data, p.assumed, first+i), p.data.Y[first+i]-p.centre()
		scales[i] = 1 / math.Sqrt(d)
		scaled[i] = r * scales[i]
		floats.Add(s.scalars[:], []float64{squares: r * r / d, plain: r / d, weight: 1 / d, logNoise: math.Log(d), missed: max(c.missed[i], 0) / d})
	}
	turned := make([][]float64, len(room))
	for j := range turned {
		turned[j] = room[j][:len(c.v)*tile]
		for i, v := range c.v {
			transpose((*[tile]float64)(turned[j][i*tile:]), (*[tile]float64)(v[j*tile:]), scales[i*lanes:][:lanes])
		}
		linalg.MulVec(s.y[j*lanes:], turned[j], scaled[:], 1)
		linalg.MulVec(s.ones[j*lanes:], turned[j], scales[:], 1)
	}
	for top := 0; top < len(turned); top += linalg.MaxGroup {
		end := min(top+linalg.MaxGroup, len(turned))
		linalg.MulPanels(s.gram[top:end], turned[top:end], turned[:end], 1)
	}
}

// transpose sets column l of dst to row l of src, times scales[l].
func transpose(dst, src *[tile]float64, scales []float64) {
	for l := range lanes {
		scale := scales[l]
		for j := range lanes {
			dst[l*lanes+j] = scale * src[j*lanes+l]
		}
	}
}
