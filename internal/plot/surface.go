package plot

import (
	"image"
	"image/color"
	"math"
	"sort"

	"gpserver/internal/model/gp"
)

// surface draws the mean and its uncertainty over two inputs.
func (s *scene) surface() (*Figure, error) {
	j, k := s.Inputs[0], s.Inputs[1]
	x, err := s.inputAxis(j)
	if err != nil {
		return nil, err
	}
	y, err := s.inputAxis(k)
	if err != nil {
		return nil, err
	}
	side := int(span{24, 120}.clamp(math.Sqrt(float64(s.Rows))))
	mean := field{x: grid(x.span, side), y: grid(y.span, side)}
	rows := gp.Rows{Width: len(s.held)}
	for _, v := range mean.y {
		s.held[k] = v
		rows.Values = append(rows.Values, along(s.held, j, mean.x).Values...)
	}
	b, err := s.Bands(rows)
	if err != nil {
		return nil, err
	}
	reach := mean
	mean.values, reach.values = b.Mean, make([]float64, len(b.Mean))
	for i := range reach.values {
		reach.values[i] = b.F.Row(i)[1]/2 - b.F.Row(i)[0]/2
	}

	f := &s.figure
	f.Title = s.Data.Target + " by " + x.name + " and " + y.name
	f.panels = []panel{mean.panel("mean", x, y, meanColors), reach.panel("uncertainty of f*: ± at "+percent(s.Level), x, y, reachColors)}
	if s.Data.Len() <= mostDots {
		places := pairs(s.Data.X.Column(j), s.Data.X.Column(k))
		f.panels[1].layers = append(f.panels[1].layers, dots(places, dataColor))
		f.legend = []legendEntry{{"data", dotSwatch(dataColor)}}
	}
	s.noteHeld(s.others(j, k))
	f.arrange(s.Width, 380, 0.85)
	return f, nil
}

// field holds a value for each point of an uneven grid, with x varying fastest.
type field struct{ x, y, values []float64 }

func (f field) panel(title string, x, y axis, colors color.Palette) panel {
	bar := &colorBar{span: spanOf(f.values).padded(0), colors: colors}
	return panel{title: title, x: x, y: y, bar: bar, layers: []layer{func(a area) { a.DrawImage(a.Rectangle, f.picture(a, bar)) }}}
}

// picture interpolates the field bilinearly, at every second pixel.
func (f field) picture(a area, bar *colorBar) image.Image {
	columns, rows := cells(f.x, int(a.Size().X/2)), cells(f.y, int(a.Size().Y/2))
	picture := image.NewPaletted(image.Rect(0, 0, len(columns), len(rows)), bar.colors)
	for r, row := range rows {
		below, above := f.values[row.index*len(f.x):], f.values[(row.index+1)*len(f.x):]
		for c, column := range columns {
			between := func(values []float64) float64 {
				return span{values[column.index], values[column.index+1]}.at(column.share)
			}
			picture.SetColorIndex(c, len(rows)-1-r, bar.index(span{between(below), between(above)}.at(row.share)))
		}
	}
	return picture
}

// cell places a value between the grid's point of that index and the next.
type cell struct {
	index int
	share float64
}

// cells places the centres of n equal parts of a grid's span.
func cells(grid []float64, n int) []cell {
	whole, placed := spanOf(grid), make([]cell, max(n, 1))
	for i := range placed {
		v := whole.at((float64(i) + 0.5) / float64(len(placed)))
		index := max(sort.SearchFloat64s(grid, v)-1, 0)
		placed[i] = cell{index, span{grid[index], grid[index+1]}.share(v)}
	}
	return placed
}
