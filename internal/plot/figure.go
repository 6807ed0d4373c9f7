// Package plot draws models, priors and studies as SVG and PNG.
//
// Each kind of picture has a function that computes a Figure, whose Render then only draws.
// Lengths are in CSS pixels. Errors that are the caller's doing are of type *gp.Error.
package plot

import (
	"cmp"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	margin      = 12
	gutter      = 16
	lineHeight  = 18
	lowestRow   = 150 // leaves room inside a panel whose labels stand on end
	axesBreadth = 60  // about what tick labels and an axis's name take from a panel
)

// Figure is a picture that is ready to draw: a heading, and panels in rows.
type Figure struct {
	Title string

	notes     []string
	legend    []legendEntry
	panels    []panel
	columns   int
	rowHeight float64 // if the caller chooses no height
}

// panel is one pair of axes.
type panel struct {
	title  string
	x, y   axis
	layers []layer   // from the bottom up
	bar    *colorBar // to the right, if there is one
}

// arrange puts the panels in the fewest rows that leave each at least the given width, and fills those rows evenly.
// aspect is a panel's height over its width.
func (f *Figure) arrange(width int, narrowest, aspect float64) {
	most := max(1, int(float64(width)/narrowest))
	rows := (len(f.panels) + most - 1) / most
	f.columns = (len(f.panels) + rows - 1) / rows
	f.rowHeight = min(max(aspect*float64(width)/float64(f.columns), 220), 800)
}

func (f *Figure) rows() int { return (len(f.panels) + f.columns - 1) / f.columns }

// height returns the chosen height, or else the one that suits the panels.
func (f *Figure) height(size Size) int {
	return cmp.Or(size.Height, min(f.heightWith(size.Width, f.rowHeight), 2*LongestSide))
}

func (f *Figure) heightWith(width int, rowHeight float64) int {
	return int(f.heading(vg.Length(width-2*margin)).height()) + f.rows()*int(rowHeight) + 2*margin
}

func (f *Figure) draw(c draw.Canvas) {
	c.SetColor(paper)
	c.Fill(c.Path())
	c = draw.Crop(c, margin, -margin, margin, -margin)
	heading := f.heading(c.Size().X)
	heading.draw(c)
	c.Max.Y -= heading.height()

	tiles := draw.Tiles{Rows: f.rows(), Cols: f.columns, PadX: gutter, PadY: gutter / 2}
	room := tiles.At(c, 0, 0).Size()
	grid := make([][]*gonum.Plot, tiles.Rows)
	for row := range grid {
		grid[row] = make([]*gonum.Plot, tiles.Cols)
	}
	for i, p := range f.panels {
		grid[i/f.columns][i%f.columns] = p.plot(room)
	}
	places := gonum.Align(grid, tiles, c)
	for i, p := range f.panels {
		plot, place := grid[i/f.columns][i%f.columns], places[i/f.columns][i%f.columns]
		if p.bar != nil {
			place.Max.X -= colorBarWidth
			p.bar.draw(plot.DataCanvas(place), place.Max.X)
		}
		plot.Draw(place)
	}
}

// plot returns the panel as gonum draws it, with as many ticks and as much text as there is room for.
func (p panel) plot(room vg.Point) *gonum.Plot {
	if p.bar != nil {
		room.X -= colorBarWidth
	}
	plot := gonum.New()
	plot.BackgroundColor = nil
	plot.Title.TextStyle = aligned(labelText, draw.XCenter, draw.YTop)
	plot.Title.Text, plot.Title.Padding = fitted(labelText, p.title, room.X-gutter), 6
	p.x.apply(&plot.X, room.X-axesBreadth, true)
	p.y.apply(&plot.Y, room.Y-axesBreadth, false)
	plot.Add(layer(gridLines))
	for _, l := range p.layers {
		plot.Add(l)
	}
	return plot
}
