package linalg

import "math"

const portableGroup = 2

// portable holds the Go twin of each micro-kernel. It runs where no assembly does, and defines what the assembly must compute.
var portable = kernels{
	"portable", portableGroup, 4e9, productGo, productGo, solveGo, mulVecGo, mulVecTGo, laneDotsGo, distancesGo,
	gapsGo, squaredGapsGo, mismatchesGo,
	sqrtGo, combineGo, quadraticGo, divideGo, expGo, logGo,
}

func column(panel []float64, k int) *[Lanes]float64 { return (*[Lanes]float64)(panel[k*Lanes:]) }

func flush(x float64) float64 { return (x + tiny) - tiny }

// productGo adds alpha·Σₖ a[k][l]·b[k][j] to c[j][l], for one group of columns j.
func productGo(c, a, b []float64, depth int, alpha float64) {
	c0, c1 := column(c, 0), column(c, 1)
	for l := 0; l < Lanes; l += 3 {
		s0, s1, s2, t0, t1, t2 := blockGo(a[l:], b, depth)
		c0[l], c0[l+1], c0[l+2] = c0[l]+alpha*s0, c0[l+1]+alpha*s1, c0[l+2]+alpha*s2
		c1[l], c1[l+1], c1[l+2] = c1[l]+alpha*t0, c1[l+1]+alpha*t1, c1[l+2]+alpha*t2
	}
}

// blockGo multiplies three rows of a by two of b. Any more, and the compiler runs out of registers on amd64.
func blockGo(a, b []float64, depth int) (s0, s1, s2, t0, t1, t2 float64) {
	for at := 0; at < depth*Lanes; at += Lanes {
		x, y := (*[3]float64)(a[at:at+3]), (*[2]float64)(b[at:at+2])
		s0, s1, s2 = s0+x[0]*y[0], s1+x[1]*y[0], s2+x[2]*y[0]
		t0, t1, t2 = t0+x[0]*y[1], t1+x[1]*y[1], t2+x[2]*y[1]
	}
	return s0, s1, s2, t0, t1, t2
}

// solveGo substitutes forward into the group of a's columns that follows the depth solved ones.
// b holds the rows of the triangle for that group.
func solveGo(a, b []float64, depth int) {
	productGo(a[depth*Lanes:], a, b, depth, -1)
	x0, x1, triangle := column(a, depth), column(a, depth+1), b[depth*Lanes:]
	first, between, second := 1/triangle[0], triangle[1], 1/triangle[Lanes+1]
	for l := range Lanes {
		x0[l] = flush(x0[l] * first)
		x1[l] = flush((x1[l] - between*x0[l]) * second)
	}
}

func mulVecGo(y, a, x []float64, stride int, alpha float64) {
	var sums [Lanes]float64
	for k := range len(a) / Lanes {
		values, factor := column(a, k), x[k*stride]
		for l := 0; l < Lanes; l += 4 {
			sums[l] += values[l] * factor
			sums[l+1] += values[l+1] * factor
			sums[l+2] += values[l+2] * factor
			sums[l+3] += values[l+3] * factor
		}
	}
	for l, sum := range &sums {
		y[l] += alpha * sum
	}
}

func mulVecTGo(y, a, x []float64, alpha float64) {
	weights := column(x, 0)
	for k := range len(a) / Lanes {
		sum := 0.0
		for l, v := range column(a, k) {
			sum += v * weights[l]
		}
		y[k] += alpha * sum
	}
}

func laneDotsGo(y, a, b []float64) {
	sums := column(y, 0)
	for k := range len(a) / Lanes {
		right := column(b, k)
		for l, v := range column(a, k) {
			sums[l] += v * right[l]
		}
	}
}

func distancesGo(dst, a, b []float64) {
	clear(dst)
	for j := range len(dst) / Lanes {
		sums := column(dst, j)
		for k := range len(a) / Lanes {
			point := b[k*Lanes+j]
			for l, v := range column(a, k) {
				sums[l] += (v - point) * (v - point)
			}
		}
	}
}

// weighGaps is small enough to be inlined, and shape with it.
func weighGaps(dst, weights, a, b []float64, shape func(float64) float64) {
	for at := 0; at < len(dst); at += Lanes {
		for l, v := range a[:Lanes] {
			dst[at+l] = weights[at+l] * shape(v-b[at/Lanes])
		}
	}
}

func gapsGo(dst, weights, a, b []float64) {
	weighGaps(dst, weights, a, b, func(gap float64) float64 { return gap })
}

func squaredGapsGo(dst, weights, a, b []float64) {
	weighGaps(dst, weights, a, b, func(gap float64) float64 { return gap * gap })
}

func mismatchesGo(dst, weights, a, b []float64) {
	weighGaps(dst, weights, a, b, func(gap float64) float64 { return min(gap*gap, 1) })
}

func sqrtGo(dst, a, _ []float64, _, _, _ float64) {
	for i := range dst {
		dst[i] = math.Sqrt(a[i])
	}
}

func combineGo(dst, a, b []float64, c0, c1, c2 float64) {
	for i := range dst {
		dst[i] = c0 + c1*a[i] + c2*b[i]
	}
}

func quadraticGo(dst, a, b []float64, c0, c1, c2 float64) {
	for i := range dst {
		dst[i] = (c0 + (c1+c2*a[i])*a[i]) * b[i]
	}
}

func divideGo(dst, a, b []float64, floor, _, _ float64) {
	for i := range dst {
		dst[i] = a[i] / max(b[i], floor)
	}
}

func expGo(dst, a, _ []float64, gain, rate, _ float64) {
	for i := range dst {
		dst[i] = gain * flush(math.Exp(max(rate*a[i], -400)))
	}
}

func logGo(dst, a, _ []float64, _, _, _ float64) {
	for i := range dst {
		dst[i] = math.Log(a[i])
	}
}
