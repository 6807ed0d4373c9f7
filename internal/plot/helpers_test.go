package plot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gpserver/internal/model/gp"
)

// formula is a Posterior with a known mean, and bands of fixed width.
type formula struct {
	mean  func(row []float64) float64
	reach float64
	asked int // rows
}

func (f *formula) Medians(x gp.Rows) ([]float64, error) {
	f.asked += x.Len()
	means := make([]float64, x.Len())
	for i := range means {
		means[i] = f.mean(x.Row(i))
	}
	return means, nil
}

func (f *formula) Bands(x gp.Rows) (Bands, error) {
	means, err := f.Medians(x)
	b := Bands{Mean: means, F: gp.Rows{Width: 2}, Y: gp.Rows{Width: 2}}
	for _, mean := range means {
		b.F.Values, b.Y.Values = append(b.F.Values, mean-f.reach/2, mean+f.reach/2), append(b.Y.Values, mean-f.reach, mean+f.reach)
	}
	return b, err
}

func (f *formula) Samples(x gp.Rows) (gp.Rows, error) {
	means, err := f.Medians(x)
	return gp.Rows{Width: x.Len(), Values: means}, err
}

func (f *formula) Components(x gp.Rows) ([]Component, error) {
	means, err := f.Medians(x)
	return []Component{{Kernel: "rbf(variance=0.123456789)", Mean: means, VarF: make([]float64, len(means))}}, err
}

// fit returns a Fit to n rows of the formula, whose numbers and times are uniform within a span.
func (f *formula) fit(n int, within span, inputs ...gp.Input) Fit {
	rng, x := rand.New(rand.NewPCG(1, 2)), gp.NewRows(n, len(inputs))
	for i := range x.Values {
		if x.Values[i] = within.at(rng.Float64()); inputs[i%x.Width].Type == gp.Category {
			x.Values[i] = float64(rng.IntN(len(inputs[i%x.Width].Levels)))
		}
	}
	y, _ := f.Medians(x)
	for i := range y {
		y[i] += f.reach / 2 * rng.NormFloat64()
	}
	f.asked = 0
	return Fit{Posterior: f, Data: gp.Data{Inputs: inputs, Target: "y", X: x, Y: y}, Level: 0.95, Rows: 2000}
}

func number(name string) gp.Input { return gp.Input{Name: name, Type: gp.Number} }

func first(row []float64) float64 { return row[0] }

var (
	date = gp.Input{Name: "date", Type: gp.Time}
	shop = gp.Input{Name: "shop", Type: gp.Category, Levels: []string{"north", "south"}}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// texts returns each text of a figure's SVG, which must be well formed, finite, and made of shapes and text alone.
func texts(t *testing.T, f *Figure, size Size) (found []string) {
	t.Helper()
	var svg bytes.Buffer
	if err := f.SVG(&svg, size); err != nil {
		t.Fatal(err)
	}
	for decoder := xml.NewDecoder(&svg); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			found = append(found, string(token))
		case xml.StartElement:
			notFinite := func(a xml.Attr) bool {
				return a.Name.Local != "href" && (strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf"))
			}
			if !slices.Contains([]string{"svg", "title", "g", "path", "text", "image"}, token.Name.Local) || slices.ContainsFunc(token.Attr, notFinite) {
				t.Fatalf("the SVG holds %.200v", token)
			}
		}
	}
}

func wantTexts(t *testing.T, f *Figure, wanted ...string) {
	t.Helper()
	found := texts(t, f, Size{Width: 1000})
	for _, text := range wanted {
		if !slices.Contains(found, text) {
			t.Errorf("%q is not among %q", text, slices.DeleteFunc(slices.Clone(found), func(s string) bool { return strings.TrimSpace(s) == "" }))
		}
	}
}
