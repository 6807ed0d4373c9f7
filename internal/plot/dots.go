package plot

import (
	"image"
	"image/color"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// mostDots is how many points are drawn one by one.
const mostDots = 4000

// cloud yields points as often as it is asked, so that a million of them need no copy.
type cloud = iter.Seq2[float64, float64]

func pairs(x, y []float64) cloud {
	return func(yield func(x, y float64) bool) {
		for i := range x {
			if !yield(x[i], y[i]) {
				return
			}
		}
	}
}

// heights returns the span in y of the points that lie within a span in x.
func heights(points cloud, within span) span {
	s := nothing
	for x, y := range points {
		if within.contains(x) && !s.contains(y) {
			s = s.with(y)
		}
	}
	return s
}

// dots draws points: as discs that shrink as they grow many, and past mostDots as their density.
func dots(points cloud, c color.NRGBA) layer {
	return func(a area) {
		var centres []vg.Point
		for x, y := range points {
			if !a.x.contains(x) || !a.y.contains(y) {
				continue
			}
			if centres = append(centres, a.point(x, y)); len(centres) > mostDots {
				a.DrawImage(a.Rectangle, density(a, points, c))
				return
			}
		}
		size := a.Size()
		roomy := math.Sqrt(float64(size.X*size.Y) / float64(len(centres)))
		a.discs(centres, vg.Length(span{1.3, 3.2}.clamp(roomy/14)), c)
	}
}

func (a area) discs(centres []vg.Point, radius vg.Length, c color.Color) {
	a.SetColor(c)
	for batch := range slices.Chunk(centres, 64) { // few paths keep an SVG small, and short ones rasterise quickly
		var path vg.Path
		for _, centre := range batch {
			path.Move(centre.Add(vg.Point{X: radius}))
			path.Arc(centre, radius, 0, 2*math.Pi)
			path.Close()
		}
		a.Fill(path)
	}
}

// density counts points in small cells, whose opacity grows with the root of the count. A lone outlier stays visible.
func density(a area, points cloud, c color.NRGBA) image.Image {
	const cell, shades = 2, 16
	width, height := max(int(a.Size().X/cell), 1), max(int(a.Size().Y/cell), 1)
	counts := make([]int32, width*height)
	for x, y := range points {
		if a.x.contains(x) && a.y.contains(y) {
			column, row := min(int(a.x.share(x)*float64(width)), width-1), min(int((1-a.y.share(y))*float64(height)), height-1)
			counts[row*width+column]++
		}
	}
	most := float64(max(slices.Max(counts), 2))
	palette, opacity := color.Palette{color.Transparent}, span{0.27 + 0.5/math.Sqrt(most), 0.7}
	for shade := range shades {
		palette = append(palette, faded(c, opacity.at(float64(shade)/(shades-1))))
	}
	picture := image.NewPaletted(image.Rect(0, 0, width, height), palette)
	for i, count := range counts {
		if count > 0 {
			picture.Pix[i] = 1 + uint8((shades-1)*math.Sqrt(float64(count-1)/(most-1)))
		}
	}
	return picture
}
