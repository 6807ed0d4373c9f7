package plot

import (
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	swatchWidth = 22
	titleHeight = 24
	noteLines   = 3
)

// legendEntry explains one kind of mark. Its swatch draws that mark in the unit square.
type legendEntry struct {
	name   string
	swatch layer
}

// heading is a figure's title, notes and legend, broken into lines. It stands above the panels and so hides no data.
type heading struct {
	title  string
	notes  []string
	legend [][]legendEntry
}

func (f *Figure) heading(width vg.Length) heading {
	h := heading{title: fitted(titleText, f.Title, width), notes: wrap(strings.Join(f.notes, " "), width)}
	used := width
	for _, entry := range f.legend {
		if used += entry.width(); used-gutter > width {
			h.legend, used = append(h.legend, nil), entry.width()
		}
		h.legend[len(h.legend)-1] = append(h.legend[len(h.legend)-1], entry)
	}
	return h
}

func (e legendEntry) width() vg.Length { return swatchWidth + 6 + labelText.Width(e.name) + gutter }

// wrap breaks a note between words. What noteLines cannot hold is cut off.
func wrap(note string, width vg.Length) (lines []string) {
	for word := range strings.FieldsSeq(note) {
		last := len(lines) - 1
		if last < 0 || len(lines) < noteLines && tickText.Width(lines[last]+" "+word) > width {
			lines = append(lines, word)
		} else {
			lines[last] += " " + word
		}
	}
	for i, line := range lines {
		lines[i] = fitted(tickText, line, width)
	}
	return lines
}

func (h heading) height() vg.Length {
	return titleHeight + lineHeight*vg.Length(len(h.notes)+len(h.legend)) + margin
}

func (h heading) draw(c draw.Canvas) {
	c.FillText(titleText, vg.Point{X: c.Min.X, Y: c.Max.Y - titleHeight + 6}, h.title)
	y := c.Max.Y - titleHeight
	for _, note := range h.notes {
		y -= lineHeight
		c.FillText(tickText, vg.Point{X: c.Min.X, Y: y + 5}, note)
	}
	for _, line := range h.legend {
		x := c.Min.X
		y -= lineHeight
		for _, entry := range line {
			box := vg.Rectangle{Min: vg.Point{X: x, Y: y + 3}, Max: vg.Point{X: x + swatchWidth, Y: y + 14}}
			entry.swatch(area{Canvas: draw.Canvas{Canvas: c.Canvas, Rectangle: box}, x: unit, y: unit})
			c.FillText(labelText, vg.Point{X: box.Max.X + 6, Y: y + 2}, entry.name)
			x += entry.width()
		}
	}
}
