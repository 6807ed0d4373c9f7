package linalg

import (
	"math"
	"slices"
)

type (
	elementwise func(dst, a, b []float64, c0, c1, c2 float64)
	pairwise    func(dst, weights, a, b []float64)
)

// kernels is one instruction set's micro-kernels. They check no bounds: their callers do.
type kernels struct {
	name  string
	group int     // the columns that product and solve work on
	speed float64 // flops a second on one core of a modest machine

	product   func(c, a, b []float64, depth int, alpha float64)
	stream    func(c, a, b []float64, depth int, alpha float64) // product, for an a that is in no cache
	solve     func(a, b []float64, depth int)
	mulVec    func(y, a, x []float64, stride int, alpha float64)
	mulVecT   func(y, a, x []float64, alpha float64)
	laneDots  func(y, a, b []float64)
	distances func(dst, a, b []float64)

	gaps, squaredGaps, mismatches              pairwise
	sqrt, combine, quadratic, divide, exp, log elementwise
}

var active = choose(supported())

// InstructionSet names the micro-kernels in use: "avx512", "avx2" or "portable".
func InstructionSet() string { return active.name }

// Seconds estimates how long so many flops take on all workers.
func Seconds(flops float64) float64 { return flops / active.speed / float64(defaultWorkers) }

// choose returns the first set that agrees with the portable twins on this processor.
func choose(sets []kernels) kernels {
	for _, set := range sets {
		if set.agrees() {
			return set
		}
	}
	return portable
}

func (k kernels) agrees() bool {
	return slices.EqualFunc(k.exercise(), portable.exercise(), func(got, want float64) bool {
		return math.Abs(got-want) <= 1e-12*(1+math.Abs(want))
	})
}

// exercise runs every kernel on fixed values and returns all their results.
func (k kernels) exercise() []float64 {
	a, b := make([]float64, Tile), make([]float64, Tile)
	for i := range a {
		a[i], b[i] = 3+2*math.Sin(float64(i)), math.Cos(float64(i*i))
	}
	for i := range Lanes {
		b[i*Lanes+i] += 4
	}
	var results []float64
	run := func(kernel func(dst []float64)) {
		dst := slices.Clone(a)
		kernel(dst)
		results = append(results, dst...)
	}
	run(func(dst []float64) {
		for c := 0; c < Lanes; c += k.group {
			k.product(dst[c*Lanes:], a, b[c:], Lanes, 0.5)
			k.stream(dst[c*Lanes:], a, b[c:], Lanes, -0.25)
			k.solve(dst, b[c:], c)
		}
	})
	run(func(dst []float64) { k.mulVec(dst, a, b, 2, -0.5) })
	run(func(dst []float64) { k.mulVecT(dst, a, b, -0.5) })
	run(func(dst []float64) { k.laneDots(dst, a, b) })
	run(func(dst []float64) { k.distances(dst, a, b) })
	for _, kernel := range []pairwise{k.gaps, k.squaredGaps, k.mismatches} {
		run(func(dst []float64) { kernel(dst, b, a, b) })
	}
	for _, kernel := range []elementwise{k.sqrt, k.combine, k.quadratic, k.divide, k.exp, k.log} {
		run(func(dst []float64) { kernel(dst, a, b, 0.5, -2, 3) })
	}
	return results
}
