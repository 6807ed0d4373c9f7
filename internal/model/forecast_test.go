package model

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gpserver/internal/model/gp"
)

// series is a kind of generated series. Its last eighth is forecast from the rest.
type series struct {
	name    string
	rows    int
	seasons int // in the right kernel
	// make returns the function that gives y, noise included, at rising x.
	make func(rng *rand.Rand) func(x float64) float64
	// gap returns the step to the next x; nil means 1.
	gap func(rng *rand.Rand) float64
}

// wave returns a season of a few harmonics, about one unit high.
func wave(rng *rand.Rand, period float64) func(x float64) float64 {
	a, b, c := 6*rng.Float64(), 6*rng.Float64(), 6*rng.Float64()
	return func(x float64) float64 {
		angle := 2 * math.Pi * x / period
		return math.Sin(angle+a) + 0.5*math.Sin(2*angle+b) + 0.2*math.Sin(3*angle+c)
	}
}

func trendAndSeason(rng *rand.Rand) func(x float64) float64 {
	season, slope := wave(rng, 8+30*rng.Float64()), 0.03*rng.NormFloat64()
	return func(x float64) float64 { return season(x) + slope*x + 0.3*rng.NormFloat64() }
}

// process returns an autoregression of the first order, which is a random walk if it keeps all of its past.
func process(rng *rand.Rand, kept, step float64) func(float64) float64 {
	level := 0.0
	return func(float64) float64 {
		level = kept*level + step*rng.NormFloat64()
		return level
	}
}

var seriesKinds = []series{
	{name: "noise", rows: 200, make: func(rng *rand.Rand) func(float64) float64 { return process(rng, 0, 1) }},
	{name: "autoregression", rows: 400, make: func(rng *rand.Rand) func(float64) float64 { return process(rng, 0.8, 1) }},
	{name: "random_walk", rows: 400, make: func(rng *rand.Rand) func(float64) float64 { return process(rng, 1, 1) }},
	{name: "trend_and_season", rows: 300, seasons: 1, make: trendAndSeason},
	{name: "uneven_spacing", rows: 300, seasons: 1, make: trendAndSeason, gap: (*rand.Rand).ExpFloat64},
	{name: "gaps", rows: 300, seasons: 1, make: trendAndSeason, gap: func(rng *rand.Rand) float64 { return 1 + 40*math.Floor(1.015*rng.Float64()) }},
	{name: "two_seasons", rows: 900, seasons: 2, make: func(rng *rand.Rand) func(float64) float64 {
		short, long := wave(rng, 7), wave(rng, 60+100*rng.Float64())
		return func(x float64) float64 { return short(x) + 2*long(x) + 0.3*rng.NormFloat64() }
	}},
	{name: "growing_season", rows: 240, seasons: 1, make: func(rng *rand.Rand) func(float64) float64 {
		season := wave(rng, 12)
		return func(x float64) float64 { return (1+x/80)*season(x) + 0.3*rng.NormFloat64() }
	}},
	{name: "walk_and_season", rows: 400, seasons: 1, make: func(rng *rand.Rand) func(float64) float64 {
		season, walk := wave(rng, 24), process(rng, 1, 0.15)
		return func(x float64) float64 { return season(x) + walk(x) + 0.02*x + 0.2*rng.NormFloat64() }
	}},
	{name: "bending_trend", rows: 200, make: func(rng *rand.Rand) func(float64) float64 {
		slope, level := process(rng, 1, 0.005), 0.0
		return func(x float64) float64 {
			level += 0.05 + slope(x)
			return level + 0.3*rng.NormFloat64()
		}
	}},
	{name: "steps", rows: 400, make: func(rng *rand.Rand) func(float64) float64 {
		level := 0.0
		return func(float64) float64 {
			level += 3 * rng.NormFloat64() * math.Floor(1.02*rng.Float64())
			return level + 0.3*rng.NormFloat64()
		}
	}},
	{name: "compound_growth", rows: 160, seasons: 1, make: func(rng *rand.Rand) func(float64) float64 {
		season := wave(rng, 12)
		return func(x float64) float64 { return math.Exp(0.015*x + 0.2*season(x) + 0.05*rng.NormFloat64()) }
	}},
}

func (s series) generate(seed uint64) (past, future gp.Data) {
	rng := rand.New(rand.NewPCG(seed, 7))
	value, x, y := s.make(rng), make([]float64, s.rows), make([]float64, s.rows)
	for i := range x {
		if x[i] = float64(i); s.gap != nil && i > 0 {
			x[i] = x[i-1] + s.gap(rng)
		}
		y[i] = value(x[i])
	}
	known := s.rows * 7 / 8
	return table(y[:known], x[:known]), table(y[known:], x[known:])
}

// forecast averages over seeds: the error beside that of Matérn 5/2, the coverage, the time, and how often the seasons are counted right.
func (s series) forecast(t testing.TB, seeds int) (ratio, coverage, seconds, counted float64) {
	var squares, plainSquares float64
	for seed := range seeds {
		past, future := s.generate(uint64(seed))
		m := fit(t, Spec{}, past)
		score := scoreOf(t, m, future)
		squares += score.RMSE * score.RMSE
		plainSquares += math.Pow(scoreOf(t, fit(t, Spec{Kernel: "matern52"}, past), future).RMSE, 2)
		coverage += score.Coverage / float64(seeds)
		seconds += m.fitted.Report.Seconds / float64(seeds)
		if strings.Count(m.fitted.Kernel, "periodic") == s.seasons {
			counted += 1 / float64(seeds)
		}
	}
	return math.Sqrt(squares / plainSquares), coverage, seconds, counted
}

func TestAutoForecastsEachKindOfSeries(t *testing.T) {
	for _, s := range seriesKinds {
		t.Run(s.name, func(t *testing.T) {
			bound := 1.3
			if s.seasons > 0 {
				bound = 0.7
			}
			if ratio, coverage, _, counted := s.forecast(t, 3); ratio > bound || coverage < 0.7 || counted < 0.6 {
				t.Errorf("error %.2f times Matérn's, coverage %.2f, seasons counted right in %.2f of the runs", ratio, coverage, counted)
			}
		})
	}
}

// BenchmarkForecast gives the table of generated series in docs/benchmarks.md. Run it with -benchtime 1x.
func BenchmarkForecast(b *testing.B) {
	for _, s := range seriesKinds {
		b.Run(s.name, func(b *testing.B) {
			for b.Loop() {
				ratio, coverage, seconds, counted := s.forecast(b, 30)
				b.ReportMetric(ratio, "rmse/matern52")
				b.ReportMetric(coverage, "coverage")
				b.ReportMetric(seconds, "s/fit")
				b.ReportMetric(counted, "seasons-right")
			}
		})
	}
}
