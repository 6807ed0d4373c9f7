package model

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gpserver/internal/model/gp"
)

// table returns data whose inputs are the given columns of numbers.
func table(y []float64, columns ...[]float64) gp.Data {
	data := gp.Data{Target: "y", Y: y, X: gp.NewRows(len(columns[0]), len(columns))}
	for j, column := range columns {
		data.Inputs = append(data.Inputs, gp.Input{Name: fmt.Sprint("x", j+1), Type: gp.Number})
		for i, value := range column {
			data.X.Row(i)[j] = value
		}
	}
	return data
}

func line(x ...float64) gp.Rows { return gp.Rows{Width: 1, Values: x} }

// curve returns n evenly spaced rows of f on [0, span], with normal noise of the given standard deviation.
func curve(n int, span, noise float64, f func(x float64) float64) gp.Data {
	rng, x := rand.New(rand.NewPCG(uint64(n), 5)), each(n, func(i int) float64 { return span * float64(i) / float64(n-1) })
	return table(each(n, func(i int) float64 { return f(x[i]) + noise*rng.NormFloat64() }), x)
}

// surface returns n random rows of a smooth function of two inputs in [0, 1], with a little noise.
func surface(n int, seed uint64) gp.Data {
	rng := rand.New(rand.NewPCG(seed, 6))
	uniform := func(int) float64 { return rng.Float64() }
	a, b := each(n, uniform), each(n, uniform)
	return table(each(n, func(i int) float64 { return math.Sin(7*a[i]) - 2*b[i]*b[i] + 0.05*rng.NormFloat64() }), a, b)
}

// must returns a function that gives the value, or fails the test if there is an error.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func fit(t testing.TB, spec Spec, data gp.Data) *Model {
	t.Helper()
	return must(Fit(t.Context(), spec, data, nil))(t)
}

func predict(t testing.TB, m *Model, x gp.Rows, outputs ...string) Prediction {
	t.Helper()
	return must(m.Predict(t.Context(), Query{X: x, Outputs: outputs}))(t)
}

func scoreOf(t testing.TB, m *Model, heldOut gp.Data) Score {
	t.Helper()
	return must(m.Score(t.Context(), heldOut, 0))(t)
}

func requireNear(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("%s: value %d is %v, want %v within %g", what, i, got[i], want[i], tolerance)
		}
	}
}

func requireWarning(t testing.TB, m *Model, code string) {
	t.Helper()
	if !slices.ContainsFunc(m.fitted.Warnings, func(w gp.Warning) bool { return w.Code == code }) {
		t.Errorf("no %s among the warnings %v", code, m.fitted.Warnings)
	}
}

func requireRefusal(t testing.TB, err error, field, mention string) {
	t.Helper()
	if problem, ok := errors.AsType[*gp.Error](err); !ok || problem.Field != field || !strings.Contains(problem.Detail, mention) {
		t.Errorf("got %#v, want an error at %q that mentions %q", err, field, mention)
	}
}
