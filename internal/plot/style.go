package plot

import (
	"fmt"
	"image/color"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Blue against orange, and light against dark, stay apart for colour-blind readers and in grey.
var (
	paper      = color.NRGBA{0xff, 0xff, 0xff, 0xff}
	ink        = color.NRGBA{0x1f, 0x29, 0x37, 0xff}
	faintInk   = color.NRGBA{0x55, 0x60, 0x70, 0xff}
	ruleColor  = color.NRGBA{0xe8, 0xea, 0xee, 0xff}
	meanColor  = color.NRGBA{0x0b, 0x4f, 0xb8, 0xff}
	fColor     = color.NRGBA{0x9c, 0xc6, 0xf4, 0xff}
	yColor     = color.NRGBA{0xfd, 0xe3, 0xbd, 0xff}
	yEdgeColor = color.NRGBA{0xe8, 0x96, 0x2e, 0xff}
	alertColor = color.NRGBA{0xc8, 0x32, 0x1e, 0xff}

	sampleColors = []color.NRGBA{
		{0x00, 0x9e, 0x73, 0xd0}, {0xcc, 0x52, 0x9a, 0xd0}, {0x7b, 0x52, 0xc7, 0xd0}, {0xd5, 0x5e, 0x00, 0xd0}, {0x2b, 0x9c, 0xd8, 0xd0},
	}

	titleText = textStyle(16, ink)
	labelText = textStyle(13, ink)
	tickText  = textStyle(12, faintInk)
)

func textStyle(size vg.Length, c color.Color) text.Style {
	return text.Style{Color: c, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: gonum.DefaultTextHandler}
}

func aligned(style text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	style.XAlign, style.YAlign = x, y
	return style
}

func stroke(c color.Color, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width, Dashes: dashes}
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

// printable returns one line of bounded length that XML can hold.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, fmt.Sprintf("%.300s", s))
}

// fitted returns printable text, cut to a width. All text that users chose goes through it.
func fitted(style text.Style, s string, width vg.Length) string {
	s = printable(s)
	for runes := []rune(s); len(runes) > 1 && style.Width(s) > width; {
		runes = runes[:len(runes)-1-len(runes)/16]
		s = string(runes) + "…"
	}
	return s
}

// rounded writes a number to four significant digits, and keeps all the digits of a whole part that is short.
func rounded(v float64) string {
	if size := math.Abs(v); size >= 1e4 && size < 1e12 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 4, 64)
}

var longNumber = regexp.MustCompile(`\b\d+\.\d{4,}(e[-+]?\d+)?`)

// roundedKernel shortens the numbers of a kernel's expression.
func roundedKernel(expression string) string {
	return longNumber.ReplaceAllStringFunc(expression, func(number string) string {
		v, _ := strconv.ParseFloat(number, 64)
		return rounded(v)
	})
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'g', 6, 64) + "%" }

func counted(n int) string { return humanize.Comma(int64(n)) }
