package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
)

func TestStudiesFindTheMinimum(t *testing.T) {
	failing := func(fails func(x []float64) bool) func([]float64) float64 {
		return func(x []float64) float64 {
			if fails(x) {
				return math.NaN()
			}
			return bowl(x)
		}
	}
	for name, c := range map[string]struct {
		space         Space
		f             func([]float64) float64 // its minimum is 0
		trials, batch int
		regret        float64 // of the median run
	}{
		"a narrow dip beside a wide one": {cube(1), func(x []float64) float64 {
			return 1 - math.Exp(-square((x[0]-0.8)/0.08)) - 0.5*math.Exp(-square((x[0]-0.2)/0.15))
		}, 15, 1, 1e-3},
		"in batches":                      {cube(3), bowl, 40, 5, 1e-4},
		"twelve dimensions":               {cube(12), bowl, 80, 1, 0.01},
		"two of twenty parameters matter": {cube(20), func(x []float64) float64 { return bowl(x[4:6]) }, 50, 1, 1e-3},
		"on the boundary":                 {cube(4), func(x []float64) float64 { return x[0] + 1 - x[1] + bowl(x[2:]) }, 30, 1, 1e-4},
		"over orders of magnitude":        {cube(3), func(x []float64) float64 { return math.Expm1(40 * bowl(x)) }, 45, 1, 0.01},
		"with some runs that diverge": {cube(3), func(x []float64) float64 {
			return bowl(x) + 1e30*max(x[0]-0.7, 0)
		}, 45, 1, 1e-3},
		"beside a region that fails": {cube(3), failing(func(x []float64) bool { return x[0]+x[1] > 0.8 }), 45, 1, 1e-3},
		"with failures at random":    {cube(2), failing(func(x []float64) bool { return int(1e6*(x[0]+x[1]))%4 == 1 }), 35, 1, 1e-4},
		"of every type": {
			Space{logged(ranged("rate", Float, 1e-6, 1)), ranged("depth", Int, 1, 12), logged(ranged("width", Int, 8, 1024)), oneOf("kind", "a", "b", "c", "d")},
			func(x []float64) float64 {
				return square(math.Log10(x[0])+3-x[3]/2)/3 + square(x[1]-5)/30 + square(math.Log2(x[2]/96))/20 + math.Abs(x[3]-2)/5
			}, 45, 1, 0.01,
		},
		"of whole numbers alone": {Space{ranged("a", Int, -50, 50), ranged("b", Int, 0, 99)}, func(x []float64) float64 {
			return square(x[0]+17) + square(x[1]-62)
		}, 30, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			var regrets []float64
			for seed := range uint64(3) {
				s := Study{Goal: Minimize, Seed: seed, Space: c.space}
				trials := run(t, s, c.f, c.trials, c.batch)
				wantValidAndDistinct(t, s.Space, trials)
				regrets = append(regrets, must(s.Standing(t.Context(), trials)).Best.Value)
			}
			if slices.Sort(regrets); regrets[1] > c.regret {
				t.Errorf("the regrets are %v, want a median of at most %g", regrets, c.regret)
			}
		})
	}
}

func wantValidAndDistinct(t *testing.T, space Space, trials []Trial) {
	t.Helper()
	seen := map[string]bool{}
	for _, trial := range trials {
		for i, p := range space {
			if _, must := p.read(p.Shown(trial.Point[i])); must != "" {
				t.Fatalf("%s is %v, and must be %s", p.Name, trial.Point[i], must)
			}
		}
		key := fmt.Sprint(trial.Point)
		if seen[key] {
			t.Fatalf("%s was asked twice", key)
		}
		seen[key] = true
	}
}

func TestNoiseIsSeenThrough(t *testing.T) {
	var lucky, predicted, regret float64
	const runs = 8
	for seed := range uint64(runs) {
		rng, s := rand.New(rand.NewPCG(seed, 0)), Study{Goal: Maximize, Seed: seed, Space: cube(2)}
		trials := run(t, s, func(x []float64) float64 { return 0.05*rng.NormFloat64() - bowl(x) }, 50, 1)
		standing := must(s.Standing(t.Context(), trials))
		lucky += (standing.Best.Value + bowl(standing.Best.Point)) / runs
		predicted += math.Abs(standing.Best.Predicted+bowl(standing.Best.Point)) / runs
		regret += bowl(standing.Recommended.Point) / runs
	}
	if predicted > lucky/3 || regret > 0.02 {
		t.Errorf("the best value is off by %g and its prediction by %g; the recommended trial has the regret %g", lucky, predicted, regret)
	}
}

func TestAConvergedStudyLooksElsewhere(t *testing.T) {
	late := run(t, Study{Goal: Minimize, Space: cube(2)}, bowl, 60, 1)[30:]
	if far := slices.DeleteFunc(late, func(trial Trial) bool { return trial.Value < 0.01 }); len(far) < 15 || len(far) > 25 {
		t.Errorf("%d of the last 30 trials are away from the minimum, want about two in three", len(far))
	}
}

func TestFailuresSteerTheSearchAway(t *testing.T) {
	trials := run(t, Study{Goal: Minimize, Space: cube(2)}, func(x []float64) float64 {
		if x[0] > 0.5 {
			return math.NaN()
		}
		return bowl(x)
	}, 40, 1)
	if failed := len(inState(trials[10:], Failed)); failed > 5 {
		t.Errorf("%d of the last 30 trials failed", failed)
	}
}

func TestTheSeedAndTheResultsSettleTheTrials(t *testing.T) {
	s := Study{Goal: Minimize, Seed: 7, Space: cube(3)}
	first := run(t, s, bowl, 20, 2)
	if !reflect.DeepEqual(first, run(t, s, bowl, 20, 2)) {
		t.Error("the same seed gave other trials")
	}
	s.Memo = new(Memo)
	for range 2 {
		if !reflect.DeepEqual(first, run(t, s, bowl, 20, 2)) {
			t.Error("a memo gave other trials")
		}
	}
	s.Goal = Maximize
	mirrored := run(t, s, func(x []float64) float64 { return -1024 * bowl(x) }, 8, 2)
	more := must(s.Ask(t.Context(), mirrored, 2))
	if !floats.EqualApprox(more[0].Point, first[8].Point, 1e-6) {
		t.Errorf("maximising the negative, in other units, gave %v and not %v", more[0].Point, first[8].Point)
	}
	if s.Seed++; reflect.DeepEqual(first[0].Point, must(s.Ask(t.Context(), nil, 1))[0].Point) {
		t.Error("another seed gave the same trial")
	}
	large := scattered(400, 3, bowl)
	if !reflect.DeepEqual(must(s.Ask(linalg.WithWorkers(t.Context(), 1), large, 2)), must(s.Ask(linalg.WithWorkers(t.Context(), 3), large, 2))) {
		t.Error("the trials depend on the number of workers")
	}
}

func TestPendingTrialsAreKeptClearOf(t *testing.T) {
	s := Study{Goal: Minimize, Space: cube(1)}
	trials := scattered(12, 1, func(x []float64) float64 { return x[0] })
	for _, count := range []int{1, 1, 4, 20} {
		trials = append(trials, must(s.Ask(t.Context(), trials, count))...)
	}
	asked := slices.Sorted(slices.Values(s.Space.coordinates(trials[12:]).Values))
	for i := range asked[1:] {
		if asked[i+1]-asked[i] < pendingGap {
			t.Fatalf("pending trials crowd together: %v", asked)
		}
	}
	if !s.Space.Clash(trials[12:14], trials[13:]) || s.Space.Clash(trials[12:14], trials[14:]) {
		t.Error("Clash does not tell shared points from others")
	}
}

func TestAFiniteSpaceIsUsedUp(t *testing.T) {
	s := Study{Goal: Minimize, Space: Space{logged(ranged("n", Int, 1, 40)), oneOf("c", true, 2.0, "x"), ranged("one", Int, 5, 5)}}
	for name, f := range map[string]func([]float64) float64{
		"values vary": bowl, "values are equal": func([]float64) float64 { return 1 }, "all fail": func([]float64) float64 { return math.NaN() },
	} {
		t.Run(name, func(t *testing.T) {
			trials := run(t, s, f, 120, 7)
			if wantValidAndDistinct(t, s.Space, trials); len(trials) != 120 {
				t.Fatalf("%d trials of 120 points", len(trials))
			}
			_, err := s.Ask(t.Context(), trials, 1)
			_ = wantError(t, err, "space_exhausted", "")
			trials[50].State = Expired
			if again := must(s.Ask(t.Context(), trials, 3)); len(again) != 1 || !slices.Equal(again[0].Point, trials[50].Point) {
				t.Errorf("got %v, want the point of the expired trial", again)
			}
		})
	}
}

func TestExtremeValuesAndRanges(t *testing.T) {
	s := Study{Goal: Minimize, Space: Space{ranged("wide", Float, -1e300, 1e300), logged(ranged("deep", Float, 1e-300, 1e300)),
		ranged("narrow", Float, 1e9, 1e9+2), logged(ranged("many", Int, 1, 1e12))}}
	if err := s.Check(); err != nil {
		t.Fatal(err)
	}
	for _, values := range [][]float64{
		{math.MaxFloat64, -math.MaxFloat64, 0}, {0, 5e-324, 1e-323}, {0, 1e-320, 3e-320, 1e300}, {1e15, 1e15 + 1}, {1, 1, 1, 1, 1, 1, 2}, {0, 0, 1e-310},
	} {
		told := 0
		trials := run(t, s, func([]float64) float64 { told++; return values[told%len(values)] }, 16, 2)
		wantValidAndDistinct(t, s.Space, trials)
		standing := must(s.Standing(t.Context(), trials))
		if standing.Best.Value != slices.Min(values) || !(math.Abs(standing.Best.Predicted) <= math.MaxFloat64) || !(math.Abs(standing.Recommended.Predicted) <= math.MaxFloat64) {
			t.Errorf("the values %v gave %+v", values, *standing.Best)
		}
	}
}

func TestALargeStudyStillImproves(t *testing.T) {
	s, trials := Study{Goal: Minimize, Space: cube(8)}, scattered(MaxTrials-1, 8, bowl)
	best := must(s.Standing(t.Context(), trials)).Best.Value
	if next := must(s.Ask(t.Context(), trials, 1))[0]; bowl(next.Point) > best {
		t.Errorf("the next trial has the value %g, and the best so far %g", bowl(next.Point), best)
	}
	_, err := s.Ask(t.Context(), trials, 2)
	_ = wantError(t, err, "too_many_trials", "")

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Ask(cancelled, trials, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled ask gave %v", err)
	}
}

func BenchmarkAsk(b *testing.B) {
	for _, size := range [][2]int{{50, 6}, {1000, 6}, {MaxTrials - 1, MaxParameters}} {
		s, trials := Study{Goal: Minimize, Space: cube(size[1])}, scattered(size[0], size[1], bowl)
		b.Run(fmt.Sprintf("%d trials of %d parameters", size[0], size[1]), func(b *testing.B) {
			for b.Loop() {
				must(s.Ask(b.Context(), trials, 1))
			}
		})
	}
}
