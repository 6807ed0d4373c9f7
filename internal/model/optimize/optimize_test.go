package optimize

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/model/gp"
)

// valley is Rosenbrock's function with its Gauss-Newton curvature. It has no value past the wall.
type valley struct {
	x     []float64
	wall  float64
	slope float64 // a factor on the gradient, to make it lie
}

func (v *valley) Value(_ context.Context, x []float64) (float64, error) {
	if x[0] > v.wall {
		return math.Inf(1), nil
	}
	v.x = x
	gap := x[1] - x[0]*x[0]
	return 100*gap*gap + (1-x[0])*(1-x[0]), nil
}

func (v *valley) Derivatives(context.Context) ([]float64, gp.Rows, error) {
	a, gap := v.x[0], v.x[1]-v.x[0]*v.x[0]
	gradient := []float64{v.slope * (-400*a*gap - 2*(1-a)), v.slope * 200 * gap}
	return gradient, gp.Rows{Width: 2, Values: []float64{800*a*a + 2, -400 * a, -400 * a, 200}}, nil
}

func TestMinimizeSaysWhereAndWhyItStopped(t *testing.T) {
	for name, c := range map[string]struct {
		problem     valley
		upper       float64
		evaluations int
		abandon     bool
		stop        Stop
		x           []float64
	}{
		"free":             {problem: valley{wall: 9, slope: 1}, upper: 9, evaluations: 200, stop: Converged, x: []float64{1, 1}},
		"on a bound":       {problem: valley{wall: 9, slope: 1}, upper: 0.5, evaluations: 200, stop: Converged, x: []float64{0.5, 0.25}},
		"beside a wall":    {problem: valley{wall: 1.001, slope: 1}, upper: 9, evaluations: 200, stop: Converged, x: []float64{1, 1}},
		"out of work":      {problem: valley{wall: 9, slope: 1}, upper: 9, evaluations: 3, stop: EvaluationLimit},
		"given up":         {problem: valley{wall: 9, slope: 1}, upper: 9, evaluations: 200, abandon: true, stop: Abandoned},
		"a wrong gradient": {problem: valley{wall: 9, slope: -1}, upper: 9, evaluations: 200, stop: Stalled, x: []float64{-1.2, 1}},
		"no gradient":      {problem: valley{wall: 9, slope: math.NaN()}, upper: 9, evaluations: 200, stop: Stalled, x: []float64{-1.2, 1}},
		"no start":         {problem: valley{wall: -2}, upper: 9, evaluations: 200, stop: Infeasible},
	} {
		got, err := Minimize(t.Context(), &c.problem, []float64{-1.2, 1}, Settings{
			Lower: []float64{-9, -9}, Upper: []float64{c.upper, 9}, Tolerance: 1e-12, MaxEvaluations: c.evaluations,
			Abandon: func([]float64, float64, float64) bool { return c.abandon },
		})
		if err != nil || got.Stop != c.stop || got.Evaluations > c.evaluations || c.x != nil && !floats.EqualApprox(got.X, c.x, 1e-4) {
			t.Errorf("%s: got %+v, %v; want %s at %v", name, got, err, c.stop, c.x)
		}
	}
}
