package model

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"gpserver/internal/model/gp"
)

// skewed is positive, with noise in proportion to its level.
func skewed(n int) gp.Data {
	data := curve(n, 10, 0.3, func(x float64) float64 { return 2 * math.Sin(x) })
	return table(each(n, func(i int) float64 { return math.Exp(data.Y[i]) }), data.X.Values)
}

func TestAFittedKernelCanBePostedBack(t *testing.T) {
	for _, data := range []gp.Data{surface(80, 1), skewed(120)} {
		m := fit(t, Spec{}, data)
		again := fit(t, Spec{Kernel: m.fitted.Kernel, NoiseVariance: new(m.fitted.NoiseVariance), Transform: m.fitted.Transform}, data)
		if again.fitted.Report.Iterations != 0 || again.fitted.Kernel != m.fitted.Kernel || again.fitted.Report.NLML != m.fitted.Report.NLML {
			t.Errorf("fitted %+v, and again %+v", m.fitted, again.fitted)
		}
		requireNear(t, "restored", predict(t, must(Restore(t.Context(), m.fitted, data))(t), data.X).VarY, predict(t, m, data.X).VarY, 0)
	}
}

func TestTheLogIsTakenOnlyOnEvidenceAndByDefault(t *testing.T) {
	level := curve(120, 10, 0.3, func(x float64) float64 { return 4 + 2*math.Sin(x) })
	for _, c := range []struct {
		spec Spec
		data gp.Data
		want string
	}{{Spec{}, skewed(120), logTransform}, {Spec{}, level, none}, {Spec{Kernel: "rbf"}, skewed(120), none}, {Spec{PriorMean: new(1.0)}, skewed(120), none}} {
		if got := fit(t, c.spec, c.data).fitted.Transform; got != c.want {
			t.Errorf("%+v: transform %s, want %s", c.spec, got, c.want)
		}
	}
}

// Samples are an independent route to the moments, the quantiles and the covariances, on either scale.
func TestOutputsAgreeWithSamples(t *testing.T) {
	const count = 60_000
	x := line(2, 2.4, 10.3)
	for _, transform := range []string{none, logTransform} {
		m := fit(t, Spec{Kernel: "matern32", Transform: transform}, skewed(25))
		out := predict(t, m, x, Outputs...)
		for _, c := range []struct {
			of                   string
			variance             []float64
			covariance, interval gp.Rows
		}{{"f", out.VarF, out.CovF, out.IntervalF}, {"y", out.VarY, out.CovY, out.IntervalY}} {
			samples := must(m.Sample(t.Context(), Draw{X: x, Count: count, Seed: 4, Of: c.of}))(t)
			var covariance mat.SymDense
			stat.CovarianceMatrix(&covariance, mat.NewDense(count, 3, samples.Values), nil)
			for i, variance := range c.variance {
				values, what := samples.Column(i), transform+" "+c.of
				below := func(bound float64) float64 {
					return float64(floats.Count(func(v float64) bool { return v < bound }, values)) / count
				}
				requireNear(t, what+" mean", out.Mean[i:i+1], []float64{stat.Mean(values, nil)}, 0.02*math.Sqrt(variance))
				requireNear(t, what+" variance", []float64{variance, c.covariance.Row(i)[0]}, []float64{covariance.At(i, i), covariance.At(i, 0)}, 0.05*max(variance, c.variance[0]))
				requireNear(t, what+" interval", []float64{below(c.interval.Row(i)[0]), below(c.interval.Row(i)[1])}, []float64{0.025, 0.975}, 0.003)
			}
		}
		up, down := predict(t, m, line(2+1e-5), "mean"), predict(t, m, line(2-1e-5), "mean")
		requireNear(t, transform+" gradient", out.Gradient.Row(0), []float64{(up.Mean[0] - down.Mean[0]) / 2e-5}, 1e-5)
	}
}

func TestSamplesOnADenseGridAreSmoothAndRepeatable(t *testing.T) {
	grid := curve(600, 1, 0, math.Sin)
	draw := func(seed uint64) []float64 {
		return must(PriorSample(t.Context(), "rbf", grid.Inputs, Draw{X: grid.X, Count: 1, Seed: seed}))(t).Values
	}
	first := draw(1)
	requireNear(t, "the same seed", draw(1), first, 0)
	requireNear(t, "neighbours", first[1:], first[:599], 0.01)
	if draw(2)[0] == first[0] {
		t.Error("another seed gave the same sample")
	}
}

func TestComponentsAddUp(t *testing.T) {
	m := fit(t, Spec{Kernel: "linear + periodic"}, curve(90, 30, 0.1, func(x float64) float64 { return 7 + x/2 + math.Sin(x) }))
	out := predict(t, m, line(35, 40), "mean", "components")
	trend, season := out.Components[0].Mean, out.Components[1].Mean
	requireNear(t, "sum", each(2, func(i int) float64 { return m.fitted.PriorMean + trend[i] + season[i] }), out.Mean, 1e-9)
	requireNear(t, "changes", []float64{trend[1] - trend[0], season[1] - season[0]}, []float64{2.5, math.Sin(40) - math.Sin(35)}, 0.15)
}

func TestQueriesTogetherEqualQueriesAlone(t *testing.T) {
	m := fit(t, Spec{}, skewed(60))
	queries := []Query{{X: line(1)}, {X: line(2, 3, 4, 5), Outputs: []string{"mean", "var_y"}, Noise: []float64{0.5}}, {X: line(6), Outputs: []string{"mean"}}}
	batch := must(m.PredictTogether(t.Context(), queries))(t)
	for i, q := range queries {
		got, want := must(batch.Answer(i))(t), must(m.Predict(t.Context(), q))(t)
		requireNear(t, "mean", got.Mean, want.Mean, 1e-9)
		requireNear(t, "var_y", got.VarY, want.VarY, 1e-9)
	}
}

func TestDiagnosticsFindTheOutlierAndTheIdleInput(t *testing.T) {
	data := surface(150, 1)
	data.Y[40]++
	d := must(fit(t, Spec{Kernel: "rbf"}, table(data.Y, data.X.Column(0), data.X.Column(1), surface(150, 2).Y)).Diagnostics(t.Context(), 0))(t)
	if len(d.Outliers) != 1 || d.Outliers[0].Row != 40 || d.Relevance[2].Share > 0.01 || d.Relevance[0].Share < 0.3 || d.Coverage < d.CoverageInterval[0] || *d.R2 < 0.95 {
		t.Errorf("outliers %v, relevance %v, score %+v", d.Outliers, d.Relevance, d.Score)
	}
}

func TestCompareChargesForParameters(t *testing.T) {
	ranked := must(Compare(t.Context(), Spec{}, curve(60, 5, 0.3, func(x float64) float64 { return x }), []string{"constant", "linear", "linear + rq"}))(t)
	if ranked[1].BIC > min(ranked[0].BIC, ranked[2].BIC) || ranked[2].NLML > ranked[1].NLML+0.1 || ranked[1].LOONLPD > ranked[0].LOONLPD {
		t.Errorf("%+v", ranked)
	}
}

func TestProportion(t *testing.T) {
	for _, c := range [][5]float64{{0, 0, 0.5, 0.025, 0.975}, {9, 0, 10.0 / 11, math.Pow(0.025, 0.1), math.Pow(0.975, 0.1)}, {1e12, 1e12, 0.5, 0.5, 0.5}, {3, 1e12, 0, 0, 0}} {
		mean, interval, err := Proportion(c[0], c[1], [2]float64{1, 1}, 0)
		requireNear(t, "Beta", []float64{must(mean, err)(t), interval[0], interval[1]}, c[2:], 1e-6)
	}
}

func TestBadRequestsNameTheField(t *testing.T) {
	data := table([]float64{1, -2, 3}, []float64{1, 2, 3})
	requireRefusal(t, Check(Spec{Transform: logTransform}, data), "/y/1", "positive")
	requireRefusal(t, Check(Spec{Hyperprior: "strong"}, data), "/hyperprior", "weak")
	requireRefusal(t, Check(Spec{Kernel: "rbf + white", NoiseVariance: new(1.0)}, data), "/noise_variance", "white")
	requireRefusal(t, Check(Spec{}, table([]float64{1, 1e200}, []float64{1, 2})), "/y/1", "rescale")
	requireRefusal(t, Check(Spec{}, table([]float64{1, 2}, []float64{0, 1e-200})), "/x", "rescale")
	_, err := Fit(t.Context(), Spec{Kernel: "linear(variance=1e300) * linear(variance=1e300)"}, data, nil)
	requireRefusal(t, err, "/kernel", "overflows")

	m := fit(t, Spec{Kernel: "linear"}, data)
	for field, q := range map[string]Query{
		"/outputs/1": {X: line(1), Outputs: []string{"mean", "sd"}}, "/level": {X: line(1), Level: 95},
		"/noise_variance": {X: line(1, 2, 3), Noise: []float64{1, 2}}, "/x": {X: line(1e300)},
	} {
		_, err := m.Predict(t.Context(), q)
		requireRefusal(t, err, field, "")
	}
}

func TestAFitReportsProgressAndCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	last := 0
	_, err := Fit(ctx, Spec{}, surface(600, 1), func(p Progress) {
		if last = p.Evaluations; last == 20 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || last > 30 {
		t.Errorf("got %v after %d evaluations", err, last)
	}
}
