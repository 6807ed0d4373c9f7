package plot

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"gpserver/internal/model/gp"
)

const (
	// surveyed is how many rows settle what is typical of the data.
	surveyed = 2001
	// forecastShare is how far a time axis reaches past the data, as a share of their span.
	forecastShare = 0.2
)

// scene is a view of a fit while its figure is built.
type scene struct {
	Fit
	View
	figure Figure
	survey gp.Data   // rows in random order: all, or a sample
	held   []float64 // the value of each input that is on no axis

	fitted    []float64 // the medians at the survey's first rows, once they are needed
	hasSwings bool      // a mean is drawn as its envelope
	hasEnd    bool      // a time axis marks where the data end
}

func newScene(f Fit, v View) *scene {
	s := &scene{Fit: f, View: v, survey: f.Data.Pick(randomRows(f.Data.Len(), surveyed))}
	for j, input := range f.Data.Inputs {
		value, given := v.At[j]
		switch {
		case given:
		case input.Type == gp.Category:
			value = commonest(s.survey.X.Column(j))[0]
		default:
			value = slices.Sorted(slices.Values(s.survey.X.Column(j)))[s.survey.Len()/2]
		}
		s.held = append(s.held, value)
	}
	return s
}

// randomRows returns up to most different rows of n, the same ones each time.
func randomRows(n, most int) []int {
	rng := rand.New(rand.NewPCG(2, 2))
	if n <= 4*most {
		return rng.Perm(n)[:min(n, most)]
	}
	rows := make([]int, most)
	for i, part := range rng.Perm(most) {
		rows[i] = part*(n/most) + rng.IntN(n/most)
	}
	return rows
}

// commonest returns the distinct values, from the most frequent down.
func commonest[T cmp.Ordered](values []T) []T {
	counts := map[T]int{}
	for _, v := range values {
		counts[v]++
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b T) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

// dataSpan returns the span of an input's training values.
func (s *scene) dataSpan(j int) span {
	covered := nothing
	for i := j; i < len(s.Data.X.Values); i += s.Data.X.Width {
		if v := s.Data.X.Values[i]; !covered.contains(v) {
			covered = covered.with(v)
		}
	}
	return covered
}

// inputAxis returns the axis of a number or a time. By default it shows the data, and after times some forecast.
func (s *scene) inputAxis(j int) (axis, error) {
	input, covered := s.Data.Inputs[j], s.dataSpan(j)
	shown := covered.padded(0.03)
	switch {
	case input.Type != gp.Time:
	case covered.isPoint():
		shown = span{covered.low - 1, covered.high + 1}
	default:
		shown = span{covered.at(-0.01), covered.at(1 + forecastShare)}
	}
	return rangedAxis(input, shown, optional(s.From, j), optional(s.To, j))
}

func optional(values map[int]float64, j int) *float64 {
	if v, given := values[j]; given {
		return &v
	}
	return nil
}

// rangedAxis returns an input's axis, with the ends that are given in place of those of shown.
func rangedAxis(input gp.Input, shown span, from, to *float64) (axis, error) {
	a := axis{name: input.Name, span: span{*cmp.Or(from, &shown.low), *cmp.Or(to, &shown.high)}}
	if input.Type == gp.Time {
		a.ticks = timeTicks
	}
	switch {
	case a.isPoint():
		return a, invalid("/to", "the axis of %s would run from %s to %s; give a from that is below to",
			gp.Quote(input.Name), valueText(input, a.low), valueText(input, a.high))
	case a.length() > 4*farthest:
		return a, invalid("/to", "from and to are too far apart to draw")
	}
	return a, nil
}

func valueText(input gp.Input, v float64) string {
	switch input.Type {
	case gp.Time:
		return timeText(v)
	case gp.Category:
		return input.Levels[int(v)]
	default:
		return rounded(v)
	}
}

// along returns rows that hold every input but one, which takes the given values.
func along(held []float64, j int, values []float64) gp.Rows {
	x := gp.Rows{Width: len(held), Values: slices.Repeat(held, len(values))}
	for i, v := range values {
		x.Row(i)[j] = v
	}
	return x
}

// others returns the inputs that are not among those given.
func (s *scene) others(shown ...int) (rest []int) {
	for j := range s.Data.Inputs {
		if !slices.Contains(shown, j) {
			rest = append(rest, j)
		}
	}
	return rest
}

// describe lists some inputs with their values in a row.
func (s *scene) describe(inputs []int, row []float64) string {
	parts := make([]string, len(inputs))
	for i, j := range inputs {
		parts[i] = fmt.Sprintf("%.40s = %.40s", s.Data.Inputs[j].Name, valueText(s.Data.Inputs[j], row[j]))
	}
	return strings.Join(parts, ", ")
}

func (s *scene) notef(format string, args ...any) {
	s.figure.notes = append(s.figure.notes, fmt.Sprintf(format, args...))
}

func (s *scene) noteHeld(inputs []int) {
	if len(inputs) > 0 {
		s.notef("Held at %s.", s.describe(inputs, s.held))
	}
}
