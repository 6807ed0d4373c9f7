package kernel

import (
	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
)

const (
	lanes = linalg.Lanes
	tile  = linalg.Tile
)

// Points holds rows of x as one kernel sees them: in panels whose columns are the features of its
// terms, already centred and scaled. The last panel is padded with finite values. The zero value is empty.
type Points struct {
	n, size int
	values  []float64
	raw     []float64
}

// Len returns the number of rows.
func (p *Points) Len() int { return p.n }

// Panels returns the number of panels.
func (p *Points) Panels() int { return linalg.Panels(p.n) }

// Panel returns panel i.
func (p *Points) Panel(i int) []float64 { return p.values[i*p.size : (i+1)*p.size] }

// Used returns how many rows of panel i are not padding.
func (p *Points) Used(i int) int { return min(lanes, p.n-i*lanes) }

// PointBytes returns the memory that Points take for n rows.
func (k *Kernel) PointBytes(n int) int64 { return k.Size().PointBytes(n) }

// Place sets p to the rows of x, reusing its memory.
func (k *Kernel) Place(p *Points, x gp.Rows) {
	p.n, p.size = x.Len(), k.features*lanes
	p.values, p.raw = linalg.Resize(p.values, p.Panels()*p.size), linalg.Resize(p.raw, x.Width*lanes)
	for i := range p.Panels() {
		if p.Used(i) < lanes {
			clear(p.raw)
		}
		for l := range p.Used(i) {
			for input, value := range x.Row(i*lanes + l) {
				p.raw[input*lanes+l] = value - k.centre[input]
			}
		}
		for j := range k.terms {
			t := &k.terms[j]
			t.shape.place(t, p.Panel(i)[t.first*lanes:], p.raw)
		}
	}
}

// columns returns count columns of a panel.
func columns(panel []float64, first, count int) []float64 {
	return panel[first*lanes : (first+count)*lanes]
}

// Work estimates the floating-point operations in one value of the kernel.
func (k *Kernel) Work() float64 { return k.Size().Work() }
