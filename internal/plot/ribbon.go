package plot

import (
	"math"
	"math/rand/v2"
	"slices"
)

// grid returns n rising values that begin and end with the span. The others lie anywhere within their share
// of it: even steps would alias a season that they cannot follow into a slow wave that is not there.
func grid(s span, n int) []float64 {
	rng, values := rand.New(rand.NewPCG(1, 1)), make([]float64, n)
	for i := range values {
		values[i] = s.at((float64(i) + rng.Float64() - 0.5) / float64(n-1))
	}
	values[0], values[n-1] = s.low, s.high
	return values
}

// ribbon is a mean and its bands along one input.
type ribbon struct {
	x, mean []float64
	f, y    band
	swing   band // in place of the mean, where that is too quick to draw as a line
}

func (r ribbon) span() span { return r.core().join(r.f.span()).join(r.y.span()) }

func (r ribbon) core() span { return spanOf(r.mean).join(r.swing.span()) }

// roughness says how well the points follow the mean. step is the average change from one point to the next, and
// bend the average distance of a point from the chord of its neighbours. Both are shares of the ribbon's height.
func (r ribbon) roughness() (step, bend float64) {
	for i := 1; i < len(r.x)-1; i++ {
		if neighbours := (span{r.x[i-1], r.x[i+1]}); neighbours.length() > 0 {
			step += math.Abs(r.mean[i] - r.mean[i-1])
			bend += math.Abs(r.mean[i] - span{r.mean[i-1], r.mean[i+1]}.at(neighbours.share(r.x[i])))
		}
	}
	whole := float64(len(r.x)) * r.span().padded(0).length()
	return step / whole, bend / whole
}

// wantsMorePoints reports whether the line between the points is visibly off.
func (r ribbon) wantsMorePoints() bool {
	_, bend := r.roughness()
	return bend > 0.002
}

// legible returns the ribbon, or its envelope if the mean swings widely, and faster than the points or the pixels follow.
// A wave of k points to a period has a bend of about π/k steps, and a height of k/2 steps. Points that miss it give k ≈ 3.5.
func (r ribbon) legible(pixels int) ribbon {
	step, bend := r.roughness()
	period := math.Pi * step / bend
	if bend == 0 || step*period/2 < 0.08 || period > max(4.5, 6*float64(len(r.x))/float64(pixels)) {
		return r
	}
	const stride, reach = 8, 24 // so many points of a wave come near both its crest and its trough
	var envelope ribbon
	for i := 0; i < len(r.x)-1+stride; i += stride {
		from := max(min(i-reach, len(r.x)-2*reach), 0)
		to := min(from+2*reach, len(r.x))
		envelope.x = append(envelope.x, r.x[min(i, len(r.x)-1)])
		envelope.swing.enclose(band{r.mean, r.mean}, from, to)
		envelope.f.enclose(r.f, from, to)
		envelope.y.enclose(r.y, from, to)
	}
	return envelope
}

// enclose appends the extremes of a stretch of another band, if there is one.
func (b *band) enclose(other band, from, to int) {
	if other.low != nil {
		b.low, b.high = append(b.low, slices.Min(other.low[from:to])), append(b.high, slices.Max(other.high[from:to]))
	}
}

var (
	meanStroke  = stroke(meanColor, 1.6)
	yEdgeStroke = stroke(yEdgeColor, 0.7)
	swingColor  = faded(meanColor, 0.35)
)

// under draws what lies beneath the data, and over what must show however dense the data are.
func (r ribbon) under() layer { return layered(solid(r.x, r.y, yColor), solid(r.x, r.f, fColor)) }

func (r ribbon) over() layer {
	if r.mean == nil {
		return layered(edges(r.x, r.y, yEdgeStroke), fill(r.x, r.swing, swingColor), edges(r.x, r.swing, stroke(meanColor, 1)))
	}
	style := meanStroke
	if step, _ := r.roughness(); step*float64(len(r.x)) > 5 { // a busy line would hide the data
		style.Width = 1
	}
	return layered(edges(r.x, r.y, yEdgeStroke), line(r.x, r.mean, style))
}
