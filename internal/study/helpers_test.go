package study

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gpserver/internal/model/gp"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ranged(name, kind string, low, high float64) Parameter {
	return Parameter{Name: name, Type: kind, Low: &low, High: &high}
}

func logged(p Parameter) Parameter {
	p.Log = true
	return p
}

func oneOf(name string, choices ...any) Parameter {
	return Parameter{Name: name, Type: Category, Choices: choices}
}

func cube(dimensions int) (space Space) {
	for i := range dimensions {
		space = append(space, ranged(fmt.Sprint("x", i), Float, 0, 1))
	}
	return space
}

func square(x float64) float64 { return x * x }

// bowl has its minimum of 0 where every number is 0.3.
func bowl(x []float64) (sum float64) {
	for _, value := range x {
		sum += square(value - 0.3)
	}
	return sum
}

// run asks in batches and tells f, for which NaN is a failure, until there are so many trials.
func run(t testing.TB, s Study, f func([]float64) float64, total, batch int) (trials []Trial) {
	for len(trials) < total {
		for _, trial := range must(s.Ask(t.Context(), trials, batch)) {
			if value := f(trial.Point); math.IsNaN(value) {
				trial.State = Failed
			} else {
				trial.State, trial.Value = Complete, value
			}
			trials = append(trials, trial)
		}
	}
	return trials
}

// scattered returns complete trials at random points of the unit cube.
func scattered(count, dimensions int, f func([]float64) float64) []Trial {
	points, trials := cube(dimensions).region().scatter(rand.New(rand.NewPCG(1, 2)), count), make([]Trial, count)
	for i := range trials {
		trials[i] = Trial{State: Complete, Point: points.Row(i), Value: f(points.Row(i))}
	}
	return trials
}

func wantError(t *testing.T, err error, code, field string) *gp.Error {
	t.Helper()
	known, ok := errors.AsType[*gp.Error](err)
	if !ok || known.Code != code || known.Field != field {
		t.Fatalf("got %#v, want %s at %q", err, code, field)
	}
	return known
}
