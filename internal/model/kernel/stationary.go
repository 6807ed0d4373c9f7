package kernel

import (
	"math"

	"gpserver/internal/linalg"
)

// stationary is a family whose value is a profile of the distance in length-scaled space.
// Its features are the ordered inputs, scaled, and then the categories' codes.
type stationary struct {
	stretch float64 // multiplies r², which is 2ν for a Matérn kernel
	profile profile
}

// profile turns the squared distance in b.kept into b.value. With derive it goes on from there, and
// returns −2·∂k/∂r², which times an input's share of r² is the derivative by its log length scale.
type profile func(t *term, b *block, derive bool) []float64

func gaussian(t *term, b *block, derive bool) []float64 {
	if !derive {
		linalg.Exp(b.value, b.kept, t.variance.value, -0.5)
	}
	return b.value
}

// decay leaves r in b.kept and variance·exp(−r) in dst.
func decay(t *term, b *block, dst []float64) {
	linalg.Sqrt(b.kept, b.kept)
	linalg.Exp(dst, b.kept, t.variance.value, -1)
}

func matern12(t *term, b *block, derive bool) []float64 {
	if derive {
		linalg.Divide(b.slope, b.value, b.kept, 1e-50)
	} else {
		decay(t, b, b.value)
	}
	return b.slope
}

func matern32(t *term, b *block, derive bool) []float64 {
	if !derive {
		decay(t, b, b.slope)
		linalg.Quadratic(b.value, b.kept, b.slope, 1, 1, 0)
	}
	return b.slope
}

func matern52(t *term, b *block, derive bool) []float64 {
	if derive {
		linalg.Quadratic(b.slope, b.kept, b.slope, 1.0/3, 1.0/3, 0)
	} else {
		decay(t, b, b.slope)
		linalg.Quadratic(b.value, b.kept, b.slope, 1, 1, 1.0/3)
	}
	return b.slope
}

// rationalQuadratic leaves u = 1 + r²/2α in b.kept and log u in b.spare.
func rationalQuadratic(t *term, b *block, derive bool) []float64 {
	if derive {
		linalg.Divide(b.slope, b.value, b.kept, 1)
	} else {
		linalg.Affine(b.kept, b.kept, 1, 0.5/t.alpha.value)
		linalg.Log(b.spare, b.kept)
		linalg.Exp(b.value, b.spare, t.variance.value, -t.alpha.value)
	}
	return b.slope
}

func (stationary) features(t *term) int { return len(t.inputs) }

// each visits the term's inputs in the order of their features.
func (stationary) each(t *term, visit func(i, feature int)) {
	feature := 0
	for _, categories := range [2]bool{false, true} {
		for i, category := range t.category {
			if category == categories {
				visit(i, feature)
				feature++
			}
		}
	}
}

// rate returns the factor that turns a gap in the term's input i into a distance.
func (s stationary) rate(t *term, i int) float64 {
	return math.Sqrt(s.stretch) / t.lengthscales[i].value
}

func (s stationary) place(t *term, features, inputs []float64) {
	s.each(t, func(i, feature int) {
		scale := 1.0
		if !t.category[i] {
			scale = s.rate(t, i)
		}
		linalg.Affine(columns(features, feature, 1), columns(inputs, t.inputs[i], 1), 0, scale)
	})
}

func (s stationary) values(t *term, b *block) {
	linalg.Distances(b.kept, columns(b.a, 0, t.ordered), b.b)
	if t.ordered < len(t.inputs) {
		s.each(t, func(i, feature int) {
			if t.category[i] {
				linalg.Mismatches(b.spare, ones, b.a[feature*lanes:], b.b[feature*lanes:])
				linalg.Combine(b.kept, 1, b.kept, s.rate(t, i)*s.rate(t, i), b.spare)
			}
		})
	}
	s.profile(t, b, false)
}

func (s stationary) derivatives(t *term, b *block, emit Emit) {
	slope := s.profile(t, b, true)
	if t.alpha != nil && t.alpha.learned >= 0 {
		// ∂k/∂log α = α·k·(1 − 1/u − log u)
		linalg.Quadratic(b.out, b.spare, b.value, 1, -1, 0)
		linalg.Combine(b.out, t.alpha.value, b.out, -t.alpha.value, slope)
		emit(t.alpha.learned, b.weighed(b.out, b.out))
	}
	slope = b.weighed(b.spare, slope)
	s.each(t, func(i, feature int) {
		switch {
		case t.lengthscales[i].learned < 0:
			return
		case t.category[i]:
			linalg.Mismatches(b.out, slope, b.a[feature*lanes:], b.b[feature*lanes:])
			linalg.Affine(b.out, b.out, 0, s.rate(t, i)*s.rate(t, i))
		default:
			linalg.SquaredGaps(b.out, slope, b.a[feature*lanes:], b.b[feature*lanes:])
		}
		emit(t.lengthscales[i].learned, b.out)
	})
}

func (s stationary) slopes(t *term, b *block, emit Emit) {
	slope := b.weighed(b.spare, s.profile(t, b, true))
	s.each(t, func(i, feature int) {
		if !t.category[i] {
			linalg.Gaps(b.out, slope, b.a[feature*lanes:], b.b[feature*lanes:])
			linalg.Affine(b.out, b.out, 0, s.rate(t, i))
			emit(t.inputs[i], b.out)
		}
	})
}
