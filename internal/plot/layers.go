package plot

import (
	"image/color"
	"iter"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// layer draws one kind of mark.
type layer func(area)

// area is the inside of a panel, and the values at its edges.
type area struct {
	draw.Canvas
	x, y span
	plot *gonum.Plot // nil in a legend
}

// Plot makes a layer a gonum.Plotter.
func (l layer) Plot(c draw.Canvas, p *gonum.Plot) {
	l(area{Canvas: c, x: span{p.X.Min, p.X.Max}, y: span{p.Y.Min, p.Y.Max}, plot: p})
}

func (a area) point(x, y float64) vg.Point {
	return vg.Point{X: a.X(a.x.share(x)), Y: a.Y(a.y.share(y))}
}

// points brings values that are far outside nearer, which keeps their coordinates finite for clipping.
func (a area) points(x, y []float64) []vg.Point {
	near, points := a.y.padded(20), make([]vg.Point, len(x))
	for i := range x {
		points[i] = a.point(x[i], near.clamp(y[i]))
	}
	return points
}

func layered(layers ...layer) layer {
	return func(a area) {
		for _, l := range layers {
			l(a)
		}
	}
}

func gridLines(a area) {
	for _, tick := range a.plot.X.Tick.Marker.Ticks(a.x.low, a.x.high) {
		upright(tick.Value, stroke(ruleColor, 1))(a)
	}
	for _, tick := range a.plot.Y.Tick.Marker.Ticks(a.y.low, a.y.high) {
		a.StrokeLines(stroke(ruleColor, 1), []vg.Point{a.point(a.x.low, tick.Value), a.point(a.x.high, tick.Value)})
	}
}

func upright(x float64, style draw.LineStyle) layer {
	return func(a area) { a.StrokeLines(style, []vg.Point{a.point(x, a.y.low), a.point(x, a.y.high)}) }
}

func line(x, y []float64, style draw.LineStyle) layer {
	return func(a area) {
		for from, to := range pieces(len(y), 1) {
			a.StrokeLines(style, a.ClipLinesY(a.points(x[from:to], y[from:to]))...)
		}
	}
}

// pieces cuts n points into stretches that overlap. The rasteriser's time grows with the square
// of how often one path crosses a row of pixels, so a long wave in one piece would take seconds.
func pieces(n, overlap int) iter.Seq2[int, int] {
	const length = 32
	return func(yield func(from, to int) bool) {
		for from := 0; from < n-1; from += length {
			if !yield(from, min(from+length+overlap, n)) {
				return
			}
		}
	}
}

// band is a lower and an upper curve. Its zero value is no band.
type band struct{ low, high []float64 }

func (b band) span() span { return spanOf(b.low).with(b.high...) }

func fill(x []float64, b band, c color.Color) layer {
	return func(a area) {
		n := len(b.low)
		outline := make([]vg.Point, 2*n)
		for i := range n {
			outline[i], outline[2*n-1-i] = a.point(x[i], a.y.clamp(b.low[i])), a.point(x[i], a.y.clamp(b.high[i]))
		}
		a.FillPolygon(c, outline)
	}
}

// solid is fill for an opaque colour and any number of points. Its pieces overlap by more than a pixel, and so leave no seams.
func solid(x []float64, b band, c color.Color) layer {
	return func(a area) {
		for from, to := range pieces(len(b.low), 10) {
			fill(x[from:to], band{b.low[from:to], b.high[from:to]}, c)(a)
		}
	}
}

func edges(x []float64, b band, style draw.LineStyle) layer {
	return layered(line(x, b.low, style), line(x, b.high, style))
}

// The swatches of legends.

var (
	swatchEnds = []float64{0, 1}
	swatchBand = band{low: []float64{0, 0}, high: []float64{1, 1}}
)

func lineSwatch(style draw.LineStyle) layer { return line(swatchEnds, []float64{0.5, 0.5}, style) }

func fillSwatch(c color.Color) layer { return fill(swatchEnds, swatchBand, c) }

func dotSwatch(c color.Color) layer {
	return func(a area) { a.discs([]vg.Point{a.point(0.5, 0.5)}, 2.5, c) }
}
