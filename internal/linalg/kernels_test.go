package linalg

import (
	"math"
	"slices"
	"testing"
)

func TestEveryKernelAgreesWithItsTwin(t *testing.T) {
	onEachSet(t, func(t *testing.T) {
		if !active.agrees() {
			t.Error("the start-up check fails")
		}
	})
}

func TestAFaultySetIsPassedOver(t *testing.T) {
	faulty, sound := portable, portable
	faulty.name, faulty.exp, sound.name = "faulty", logGo, "sound"
	if got := choose([]kernels{faulty, sound}).name; got != "sound" {
		t.Errorf("chose %s", got)
	}
}

func TestExpAndLogAreAccurateAndStayInBounds(t *testing.T) {
	const size = 400 * Lanes
	x := make([]float64, size)
	for i := range x {
		x[i] = 250 * math.Pow(float64(i)/size, 3)
	}
	onEachSet(t, func(t *testing.T) {
		fenced := slices.Repeat([]float64{math.NaN()}, size+2)
		got := fenced[1 : size+1]
		Exp(got, x, 1, -1)
		for i, v := range x {
			if want := math.Exp(-v); !(math.Abs(got[i]-want) <= 1e-15*want) {
				t.Fatalf("exp(%v) = %v, want %v", -v, got[i], want)
			}
		}
		Exp(got, x, 1, 1)
		before := slices.Clone(got)
		Log(got, got)
		for i, v := range before {
			if want := math.Log(v); !(math.Abs(got[i]-want) <= 1e-15*want) {
				t.Fatalf("log(%v) = %v, want %v", v, got[i], want)
			}
		}
		if Exp(got, x, 1, -1e300); got[0] != 1 || slices.Max(got[1:]) != 0 {
			t.Error("exp must be 1 at 0 and 0 far below it")
		}
		if !math.IsNaN(fenced[0]) || !math.IsNaN(fenced[size+1]) {
			t.Error("a kernel wrote outside its slice")
		}
	})
}
