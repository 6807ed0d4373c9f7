package exact

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

const testNoise = 0.1

func testData(n int) gp.Data {
	rng := rand.New(rand.NewPCG(uint64(n), 1))
	data := gp.Data{Inputs: []gp.Input{{Name: "a", Type: gp.Number}, {Name: "b", Type: gp.Number}}, X: gp.NewRows(n, 2)}
	for i := range n {
		a, b := 3*rng.NormFloat64(), rng.NormFloat64()
		copy(data.X.Row(i), []float64{a, b})
		data.Y, data.Noise = append(data.Y, 5+math.Sin(a)+b+0.3*rng.NormFloat64()), append(data.Noise, 0.1*rng.Float64())
	}
	return data
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testKernel(t testing.TB, data gp.Data) *kernel.Kernel {
	expr, err := kernel.Parse("rbf(variance~2, lengthscale~[1.5, 3]) + linear(variance~0.3, offset=0)")
	check(t, err)
	k, err := kernel.Bind(expr, data.Inputs, data.X)
	check(t, err)
	return k
}

// textbook conditions with dense matrices. An estimated mean is a constant term of huge variance.
func textbook(t *testing.T, data gp.Data, x gp.Rows, mean *float64) (means []float64, covariance *mat.Dense) {
	centre, constant := 0.0, 1e7
	if mean != nil {
		centre, constant = *mean, 0
	}
	between := func(a, b gp.Rows) *mat.Dense {
		k := mat.NewDense(a.Len(), b.Len(), nil)
		k.Apply(func(i, j int, _ float64) float64 {
			p, q := a.Row(i), b.Row(j)
			r := math.Hypot((p[0]-q[0])/1.5, (p[1]-q[1])/3)
			return constant + 2*math.Exp(-r*r/2) + 0.3*floats.Dot(p, q)
		}, k)
		return k
	}
	k, cross := between(data.X, data.X), between(data.X, x)
	for i, noise := range data.Noise {
		k.Set(i, i, k.At(i, i)+noise+testNoise)
	}
	var weights, explained mat.Dense
	check(t, weights.Solve(k, cross))
	explained.Mul(weights.T(), cross)
	covariance = between(x, x)
	covariance.Sub(covariance, &explained)
	for j := range x.Len() {
		w := mat.Col(nil, j, &weights)
		means = append(means, centre+floats.Dot(w, data.Y)-centre*floats.Sum(w))
	}
	return means, covariance
}

func requireClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || !floats.EqualApprox(got, want, tolerance) {
		t.Errorf("%s: got %v, want %v", what, got[:min(len(got), 4)], want[:min(len(want), 4)])
	}
}

func withEachMean(t *testing.T, n int, test func(t *testing.T, data gp.Data, p *Posterior)) {
	for name, mean := range map[string]*float64{"fixed mean": new(4.0), "estimated mean": nil} {
		t.Run(name, func(t *testing.T) {
			data := testData(n)
			p, err := Condition(t.Context(), testKernel(t, data), data, gp.Assumptions{Noise: testNoise, Mean: mean})
			check(t, err)
			test(t, data, p)
		})
	}
}

func predicted(t testing.TB, p gp.Posterior, x gp.Rows, want gp.Want) gp.Moments {
	moments, err := p.Predict(t.Context(), x, want)
	check(t, err)
	return moments
}

func TestEveryPathMatchesTheTextbook(t *testing.T) {
	withEachMean(t, 53, func(t *testing.T, data gp.Data, p *Posterior) {
		for _, rows := range []int{1, linalg.FewVectors, linalg.FewVectors + 1, 110} {
			x := testData(rows).X
			means, covariance := textbook(t, data, x, p.assumed.Mean)
			for _, want := range []gp.Want{{}, {Variance: true}, {Covariance: true}, {Variance: true, Covariance: true}, {VarianceGradient: true}} {
				got, what := predicted(t, p, x, want), fmt.Sprintf("%d rows, %+v", rows, want)
				requireClose(t, what, got.Mean, means, 1e-5)
				for i, variance := range got.Variance {
					requireClose(t, what, []float64{variance}, []float64{covariance.At(i, i)}, 1e-5)
				}
				if want.Covariance {
					requireClose(t, what, got.Covariance.Values, covariance.RawMatrix().Data, 1e-5)
				}
			}
		}
	})
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	withEachMean(t, 30, func(t *testing.T, _ gp.Data, p *Posterior) {
		const step = 1e-5
		x := testData(27).X
		got := predicted(t, p, x, gp.Want{VarianceGradient: true})
		for input := range x.Width {
			moved := func(by float64) gp.Moments {
				shifted := gp.Rows{Width: x.Width, Values: slices.Clone(x.Values)}
				for i := range x.Len() {
					shifted.Row(i)[input] += by
				}
				return predicted(t, p, shifted, gp.Want{Variance: true})
			}
			slope := func(up, down []float64) []float64 { return floats.ScaleTo(up, 0.5/step, floats.SubTo(up, up, down)) }
			up, down := moved(step), moved(-step)
			requireClose(t, "mean", got.Gradient.Column(input), slope(up.Mean, down.Mean), 1e-6)
			requireClose(t, "variance", got.VarianceGradient.Column(input), slope(up.Variance, down.Variance), 1e-6)
		}
	})
}

func firstRows(data gp.Data, n int) gp.Data {
	return gp.Data{Inputs: data.Inputs, X: data.X.Slice(0, n), Y: data.Y[:n], Noise: data.Noise[:n]}
}

func TestExtendingEqualsConditioning(t *testing.T) {
	withEachMean(t, 100, func(t *testing.T, data gp.Data, whole *Posterior) {
		var grown gp.Posterior
		grown, err := Condition(t.Context(), whole.Kernel, firstRows(data, 1), whole.assumed)
		check(t, err)
		for _, n := range []int{2, 23, 24, 25, 72, 100} {
			grown, err = grown.Extend(t.Context(), firstRows(data, n))
			check(t, err)
		}
		x, want := testData(9).X, gp.Want{Variance: true}
		requireClose(t, "mean", predicted(t, grown, x, gp.Want{}).Mean, predicted(t, whole, x, want).Mean, 1e-10)
		requireClose(t, "variance", predicted(t, grown, x, want).Variance, predicted(t, whole, x, want).Variance, 1e-10)
		requireClose(t, "NLML", []float64{grown.Summary().NLML}, []float64{whole.Summary().NLML}, 1e-10)
	})
}

func TestLeaveOneOutEqualsLeavingOneOut(t *testing.T) {
	withEachMean(t, 40, func(t *testing.T, data gp.Data, p *Posterior) {
		left, err := p.LeaveOneOut(t.Context())
		check(t, err)
		means, covariance := textbook(t, firstRows(data, 39), data.X.Slice(39, 40), p.assumed.Mean)
		requireClose(t, "last row", []float64{left.Mean[39], left.Variance[39]}, []float64{means[0], covariance.At(0, 0) + testNoise + data.Noise[39]}, 1e-5)
	})
}

func TestLikelihoodDerivatives(t *testing.T) {
	withEachMean(t, 230, func(t *testing.T, data gp.Data, p *Posterior) {
		likelihood := NewLikelihood(data, p.assumed.Mean)
		at := func(i int, step float64) gp.Evidence {
			values := append(p.Kernel.Values(), testNoise)
			values[i] *= math.Exp(step)
			evidence, err := likelihood.Evaluate(t.Context(), p.Kernel.With(values), values[len(values)-1])
			check(t, err)
			return evidence
		}
		requireClose(t, "NLML", []float64{at(0, 0).NLML(1)}, []float64{p.Summary().NLML}, 1e-12)
		d, err := likelihood.Differentiate(linalg.WithWorkers(t.Context(), 1))
		check(t, err)
		if threaded, err := likelihood.Differentiate(linalg.WithWorkers(t.Context(), 3)); err != nil || !reflect.DeepEqual(threaded, d) {
			t.Errorf("the derivatives depend on the number of workers (%v)", err)
		}
		for i := range d.Misfit {
			const step = 1e-5
			up, down := at(i, step), at(i, -step)
			requireClose(t, fmt.Sprint("parameter ", i), []float64{d.Complexity[i], d.Misfit[i]},
				[]float64{(up.LogDet - down.LogDet) / (4 * step), (up.Quadratic - down.Quadratic) / (4 * step)}, 1e-6)
		}
	})
}
