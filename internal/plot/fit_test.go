package plot

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"
	"testing"

	"gpserver/internal/model/gp"
)

func TestTheDefaultPictureSuitsTheInputs(t *testing.T) {
	a, b := number("a"), number("b")
	for _, c := range []struct {
		inputs []gp.Input
		texts  []string
	}{
		{[]gp.Input{a}, []string{"y by a", "data", "f*: the function, 95%", "y*: a new observation, 95%"}},
		{[]gp.Input{shop}, []string{"y by shop", "north", "south"}},
		{[]gp.Input{shop, date}, []string{"y by date", "shop = north", "shop = south", "1972", "end of data"}},
		{[]gp.Input{a, b}, []string{"y by a and b", "uncertainty of f*: ± at 95%"}},
		{[]gp.Input{a, date}, []string{"y along each input", "data, adjusted"}},
		{[]gp.Input{a, b, number("c"), shop}, []string{"a", "b", "c", "north"}},
	} {
		fit := (&formula{mean: first, reach: 1}).fit(50, span{0, 2000}, c.inputs...)
		wantTexts(t, must(fit.Figure(View{Width: 1000})), c.texts...)
	}
}

func TestMarksLieWhereTheirValuesDo(t *testing.T) {
	fit := (&formula{mean: func([]float64) float64 { return 0 }, reach: 2}).fit(2, unit, number("a"))
	fit.Data.Y = []float64{-2, 2}
	var file bytes.Buffer
	if err := must(fit.Figure(View{Width: 600, To: map[int]float64{0: 7.7}})).PNG(&file, Size{Width: 600, Height: 500, Scale: 2}); err != nil {
		t.Fatal(err)
	}
	picture := must(png.Decode(&file))
	var order []color.NRGBA
	heights := map[color.NRGBA]int{}
	for y := 140; y < picture.Bounds().Dy(); y++ {
		if c := color.NRGBAModel.Convert(picture.At(1100, y)).(color.NRGBA); c == yColor || c == fColor || c == meanColor {
			order = append(order, c)
			heights[c]++
		}
	}
	if order = slices.Compact(order); !slices.Equal(order, []color.NRGBA{yColor, fColor, meanColor, fColor, yColor}) || math.Abs(float64(heights[yColor]-heights[fColor])) > 8 {
		t.Errorf("from the top the colours are %v, with heights %v", order, heights)
	}
}

func TestASeasonNeverAliases(t *testing.T) {
	for _, cycles := range []float64{3, 40, 150, 499, 500, 999, 1999, 2000, 2001, 3998, 1e5} {
		wave := &formula{mean: func(row []float64) float64 { return math.Sin(2 * math.Pi * cycles * row[0]) }, reach: 0.2}
		s := newScene(wave.fit(500, unit, number("a")), View{})
		r := must(s.trace(section{held: s.held, pixels: 1000, rows: 2000}, unit)).legible(1000)
		if cycles < 160 && r.mean == nil {
			t.Errorf("%g cycles could be a line", cycles)
		}
		for i := 1; i < len(r.mean); i++ {
			if drawn, actual := (r.mean[i-1]+r.mean[i])/2, wave.mean([]float64{(r.x[i-1] + r.x[i]) / 2}); math.Abs(drawn-actual) > 0.15 {
				t.Fatalf("with %g cycles the line is at %g where the mean is %g", cycles, drawn, actual)
			}
		}
		if r.mean == nil && (slices.Min(r.swing.high) < 0.8 || slices.Max(r.swing.low) > -0.8) {
			t.Errorf("with %g cycles the envelope narrows to %g and %g", cycles, slices.Max(r.swing.low), slices.Min(r.swing.high))
		}
	}
}

func TestAdjustedRowsFollowTheSlice(t *testing.T) {
	for _, log := range []bool{false, true} {
		model := &formula{mean: func(row []float64) float64 { return row[0] + 100*row[1] }}
		fit := model.fit(100, span{1, 2}, number("a"), number("b"))
		fit.Log = log
		s := newScene(fit, View{At: map[int]float64{1: 3}})
		for x, y := range must(s.adjusted(0, 50)) {
			if math.Abs(y-x-300) > 1e-9 {
				t.Fatalf("the row at %g is adjusted to %g", x, y)
			}
		}
	}
}

func TestSlicesShowTheStrongestInputs(t *testing.T) {
	var inputs []gp.Input
	for j := range 40 {
		inputs = append(inputs, number(fmt.Sprint("in", j)))
	}
	f := must((&formula{mean: func(row []float64) float64 { return row[20] + 5*row[33] }, reach: 1}).fit(50, unit, inputs...).Figure(View{Width: 1000}))
	if len(f.panels) != mostSlices || f.panels[0].x.name != "in33" || f.panels[1].x.name != "in20" {
		t.Errorf("%d panels start with %s and %s", len(f.panels), f.panels[0].x.name, f.panels[1].x.name)
	}
}

func TestAComponentsBandDoesNotFlattenIt(t *testing.T) {
	s := newScene((&formula{mean: first}).fit(5, unit, number("a")), View{Width: 1000})
	c := Component{Kernel: "rbf(variance=0.123456789)", Mean: []float64{0, 1}, VarF: []float64{1, 1}}
	if p := s.componentPanel(c, axis{}, swatchEnds); p.title != "rbf(variance=0.1235)" || !p.y.contains(2.95) {
		t.Errorf("%q shows %v", p.title, p.y.span)
	}
	c.VarF = []float64{1e4, 1e4}
	if p := s.componentPanel(c, axis{}, swatchEnds); p.title != "band of up to ± 196 left out: rbf(variance=0.1235)" || p.y.contains(2) {
		t.Errorf("%q shows %v", p.title, p.y.span)
	}
}

func TestAMapKeepsItsOrientation(t *testing.T) {
	f := field{x: []float64{0, 0.3, 1}, y: []float64{0, 1}, values: []float64{0, 0.3, 1, 2, 2.3, 3}}
	var a area
	a.Max.X, a.Max.Y = 200, 200
	bar := &colorBar{span: span{0, 3}, colors: meanColors}
	if got, want := f.picture(a, bar).At(60, 10), meanColors[bar.index(0.605+2*0.895)]; got != want {
		t.Errorf("the colour is %v, want %v", got, want)
	}
}

func TestAwkwardDataStillDraw(t *testing.T) {
	for _, within := range []span{{0, 0}, {5, 5}, {1e-300, 2e-300}, {-1e150, 1e150}, {1.7e9, 1.7e9 + 1e-2}, {1, 1 + 1e-15}, {19000, 19000.00001}} {
		for _, inputs := range [][]gp.Input{{number("a")}, {date}, {shop}, {number("a"), number("b")}, {number("a"), date, shop}} {
			if slices.ContainsFunc(inputs, func(input gp.Input) bool { return input.Type == gp.Time }) && within.high > 1e6 {
				continue
			}
			for _, n := range []int{1, 5} {
				f := must((&formula{mean: first}).fit(n, within, inputs...).Figure(View{Width: ShortestSide}))
				if size := (Size{Width: ShortestSide, Height: f.heightWith(ShortestSide, lowestRow), Scale: 1}); len(texts(t, f, size)) == 0 || f.PNG(io.Discard, size) != nil {
					t.Errorf("%d rows of %v within %v draw nothing", n, inputs, within)
				}
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<script a="">&$\x$`
	fit := (&formula{mean: first, reach: 1}).fit(9, unit, number(name), gp.Input{Name: "a\x00\nb\xff", Type: gp.Category, Levels: []string{"]]>"}})
	fit.Data.Target = `pt" height=`
	wantTexts(t, must(fit.Figure(View{Width: 1000})), name, "a  b\uFFFD = ]]>", `pt" height= by `+name)
}

func TestManyRowsCostNoMoreThanFew(t *testing.T) {
	for _, inputs := range [][]gp.Input{{date}, {date, shop}, {number("a"), number("b")}, {number("a"), number("b"), number("c")}} {
		model := &formula{mean: func(row []float64) float64 { return math.Sin(row[0]) }, reach: 1}
		fit := model.fit(100_000, span{0, 20_000}, inputs...)
		var svg bytes.Buffer
		if err := must(fit.Figure(View{Width: 1000})).SVG(&svg, Size{Width: 1000}); err != nil || svg.Len() > 500_000 || model.asked > 2*fit.Rows {
			t.Errorf("%v took %d predictions and %d bytes: %v", inputs, model.asked, svg.Len(), err)
		}
	}
}

func BenchmarkAMillionRows(b *testing.B) {
	fit := (&formula{mean: func(row []float64) float64 { return math.Sin(row[0] / 58) }, reach: 1}).fit(1e6, span{0, 5000}, date)
	for b.Loop() {
		if err := must(fit.Figure(View{Width: 1000})).PNG(io.Discard, Size{Width: 1000, Scale: 1}); err != nil {
			b.Fatal(err)
		}
	}
}
