package linalg

// The functions here work value by value on whole columns of panels. dst sets the length, and may be one of the sources.

func wholeColumns(panel []float64) {
	if len(panel)%Lanes != 0 {
		panic("linalg: length is not a whole number of columns")
	}
}

func (kernel elementwise) apply(dst, a, b []float64, c0, c1, c2 float64) {
	wholeColumns(dst)
	kernel(dst, a[:len(dst)], b[:len(dst)], c0, c1, c2)
}

// Sqrt sets dst = √a.
func Sqrt(dst, a []float64) { active.sqrt.apply(dst, a, a, 0, 0, 0) }

// Affine sets dst = offset + scale·a.
func Affine(dst, a []float64, offset, scale float64) {
	active.combine.apply(dst, a, a, offset, scale, 0)
}

// Combine sets dst = α·a + β·b.
func Combine(dst []float64, alpha float64, a []float64, beta float64, b []float64) {
	active.combine.apply(dst, a, b, 0, alpha, beta)
}

// Mul sets dst = a·b.
func Mul(dst, a, b []float64) { active.quadratic.apply(dst, a, b, 0, 1, 0) }

// Quadratic sets dst = (c0 + c1·a + c2·a²)·b.
func Quadratic(dst, a, b []float64, c0, c1, c2 float64) {
	active.quadratic.apply(dst, a, b, c0, c1, c2)
}

// Divide sets dst = a/max(b, floor).
func Divide(dst, a, b []float64, floor float64) { active.divide.apply(dst, a, b, floor, 0, 0) }

// Exp sets dst = gain·exp(rate·a), for rate·a up to 700. Exponentials under about 1e-146 are 0.
func Exp(dst, a []float64, gain, rate float64) { active.exp.apply(dst, a, a, gain, rate, 0) }

// Log sets dst = log a, for finite a ≥ 1.
func Log(dst, a []float64) { active.log.apply(dst, a, a, 0, 0, 0) }

func (kernel pairwise) apply(dst, weights, a, b []float64) {
	wholeColumns(dst)
	kernel(dst, weights[:len(dst)], a[:Lanes], b[:len(dst)/Lanes])
}

// Gaps sets dst[j][l] = weights[j][l]·(a[l] − b[j]).
func Gaps(dst, weights, a, b []float64) { active.gaps.apply(dst, weights, a, b) }

// SquaredGaps sets dst[j][l] = weights[j][l]·(a[l] − b[j])².
func SquaredGaps(dst, weights, a, b []float64) { active.squaredGaps.apply(dst, weights, a, b) }

// Mismatches sets dst[j][l] to weights[j][l] where the whole numbers a[l] and b[j] differ, and to 0 elsewhere.
func Mismatches(dst, weights, a, b []float64) { active.mismatches.apply(dst, weights, a, b) }

// Distances sets dst[j][l], up to one tile, to the squared distance between row l of panel a and row j of panel b.
func Distances(dst, a, b []float64) {
	wholeColumns(dst)
	wholeColumns(a)
	if len(dst) > Tile {
		panic("linalg: more than one tile of distances")
	}
	active.distances(dst, a, b[:len(a)])
}
