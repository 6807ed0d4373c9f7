package plot

import (
	"image"
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	colorBarWidth = 68 // with its labels
	colorSteps    = 128
)

// Both scales change steadily in lightness, and so read in grey too.
var (
	meanColors  = blend(0x2d1160, 0x33508f, 0x22858d, 0x3cb878, 0xb0dc40, 0xfdf08a)
	reachColors = blend(0xffffff, 0xfde3bd, 0xf5ac55, 0xd9662a, 0x9a3412)
)

// blend returns a scale that passes evenly through colours, each given as 0xRRGGBB.
func blend(stops ...int) color.Palette {
	colors := make(color.Palette, colorSteps)
	for i := range colors {
		place := float64(i*(len(stops)-1)) / colorSteps
		stop := int(place)
		channel := func(shift int) uint8 {
			return uint8(span{float64(stops[stop] >> shift & 0xff), float64(stops[stop+1] >> shift & 0xff)}.at(place - float64(stop)))
		}
		colors[i] = color.RGBA{channel(16), channel(8), channel(0), 0xff}
	}
	return colors
}

// colorBar gives values their colours, and draws the key to them.
type colorBar struct {
	span
	colors color.Palette
}

func (b *colorBar) index(v float64) uint8 { return uint8(unit.clamp(b.share(v)) * (colorSteps - 1)) }

// draw puts the bar to the right of left, as high as the inside of its panel.
func (b *colorBar) draw(inside draw.Canvas, left vg.Length) {
	picture := image.NewPaletted(image.Rect(0, 0, 12, colorSteps), b.colors)
	for i := range picture.Pix {
		picture.Pix[i] = uint8(colorSteps - 1 - i/picture.Stride)
	}
	c := inside
	c.Min.X, c.Max.X = left+8, left+20
	c.DrawImage(c.Rectangle, picture)
	for _, tick := range numberTicks(b.span, c.Size().Y, false) {
		y := c.Y(b.share(tick.Value))
		c.StrokeLine2(stroke(faintInk, 1), c.Max.X, y, c.Max.X+3, y)
		c.FillText(aligned(tickText, draw.XLeft, draw.YCenter), vg.Point{X: c.Max.X + 5, Y: y + 2}, tick.Label)
	}
}
