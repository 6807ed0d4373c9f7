package study

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/integrate/quad"
)

func TestImprovementEqualsItsIntegral(t *testing.T) {
	const best, shift = 0.4, 0.1
	for _, sign := range []float64{-1, 1} {
		for _, sd := range []float64{1e-9, 1e-4, 0.3, 2} {
			for _, z := range []float64{-200, -30.5, -29.5, -5, 0, 1.5, 8} {
				mean := best + sign*z*sd
				z := sign * (mean - best) / sd
				// The gain is t standard deviations with the density φ(t − z) = φ(z)·exp(t·z − t²/2).
				integral := func(gain func(t float64) float64) float64 {
					weighed := func(t float64) float64 { return gain(t) * math.Exp(t*z-t*t/2) }
					return logDensity(z) + math.Log(quad.Fixed(weighed, 0, (max(z, 0)+40)/max(-z, 1), 400, nil, 0))
				}
				got, _, _ := improvement(best, sign)(mean, sd)
				if want := integral(func(t float64) float64 { return t * sd }); math.Abs(got-want) > 1e-6 {
					t.Errorf("sign %g, sd %g, z %g: got %g, want %g", sign, sd, z, got, want)
				}
				got, _, _ = logNormalImprovement(best, sign, shift)(mean, sd)
				if want := best + shift + integral(func(t float64) float64 { return sign * math.Expm1(sign*t*sd) }); math.Abs(got-want) > 1e-5 {
					t.Errorf("log-normal, sign %g, sd %g, z %g: got %g, want %g", sign, sd, z, got, want)
				}
			}
		}
	}
}

func TestUtilitiesKnowTheirDerivatives(t *testing.T) {
	const step = 1e-6
	for name, u := range map[string]utility{
		"minimise": improvement(1, -1), "maximise": improvement(1, 1), "variance": variance, "success": success,
		"log minimise": logNormalImprovement(1, -1, 0.1), "log maximise": logNormalImprovement(1, 1, 0.1), "log variance": logNormalVariance(0.1),
	} {
		at := func(mean, sd float64) float64 { value, _, _ := u(mean, sd); return value }
		for _, mean := range []float64{-20, -1, 0.9, 1.2, 25} {
			for _, sd := range []float64{0.05, 0.5, 3} {
				_, byMean, bySD := u(mean, sd)
				wantMean, wantSD := (at(mean+step, sd)-at(mean-step, sd))/(2*step), (at(mean, sd+step)-at(mean, sd-step))/(2*step)
				if !scalar.EqualWithinAbsOrRel(byMean, wantMean, 1e-5, 1e-5) || !scalar.EqualWithinAbsOrRel(bySD, wantSD, 1e-5, 1e-5) {
					t.Errorf("%s at %g ± %g: got %g and %g, want %g and %g", name, mean, sd, byMean, bySD, wantMean, wantSD)
				}
			}
		}
	}
}

func TestWarpsInvertAndKnowTheirStretch(t *testing.T) {
	losses := []float64{-3, -2.9, 0, 4, 1e3}
	for _, w := range warps(losses) {
		values, stretch := w.apply(losses)
		for i, loss := range losses {
			if back := w.invert(values[i]); math.Abs(back-loss) > 1e-9 {
				t.Errorf("%+v takes %g back to %g", w, loss, back)
			}
			ends, _ := w.apply([]float64{loss, loss + 1e-5})
			stretch -= math.Log((ends[1] - ends[0]) / 0.5e-5)
		}
		if math.Abs(stretch) > 1e-3 {
			t.Errorf("the stretch of %+v is off by %g", w, stretch)
		}
	}
}
