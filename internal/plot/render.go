package plot

import (
	"bytes"
	"html"
	"image/png"
	"io"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"gpserver/internal/model/gp"
)

// The limits of a Size.
const (
	ShortestSide = 300
	LongestSide  = 2000
	LargestScale = 2
)

// Size is that of a picture, in CSS pixels.
type Size struct {
	Width  int
	Height int // 0 to suit the panels
	Scale  int // a PNG's pixels to each CSS pixel
}

// Cost checks that the panels fit the size, and estimates what drawing takes in either format.
func (f *Figure) Cost(size Size) (gp.Cost, error) {
	if least := f.heightWith(size.Width, lowestRow); f.height(size) < least {
		return gp.Cost{}, invalid("/height", "this picture's panels need a height of %d; leave height out, or raise width", least)
	}
	pixels := size.Width * f.height(size) * size.Scale * size.Scale
	return gp.Cost{Bytes: 8<<20 + 16*int64(pixels), Seconds: 0.05 + 1e-7*float64(pixels)}, nil
}

// PNG draws the figure.
func (f *Figure) PNG(w io.Writer, size Size) error {
	canvas := vgimg.NewWith(vgimg.UseWH(vg.Length(size.Width), vg.Length(f.height(size))), vgimg.UseDPI(size.Scale*int(vg.Inch)))
	f.draw(draw.New(canvas))
	return png.Encode(w, canvas.Image())
}

// SVG draws the figure. Its text stays text, and it holds no script or link.
func (f *Figure) SVG(w io.Writer, size Size) error {
	canvas := vgsvg.New(vg.Length(size.Width), vg.Length(f.height(size)))
	f.draw(draw.New(canvas))
	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	// vgsvg sizes in points, gives no title, names a font that few machines have, calls a PNG a JPEG and does not stretch it.
	// Each pattern holds a double quote, which users' text has only in escaped form.
	_, err := strings.NewReplacer(
		`pt" height=`, `" height=`,
		`pt" viewBox=`, `" viewBox=`,
		`/xlink">`, `/xlink"><title>`+html.EscapeString(printable(f.Title))+`</title>`,
		`"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
		`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`,
	).WriteString(w, svg.String())
	return err
}
