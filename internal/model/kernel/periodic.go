package kernel

import (
	"math"

	"gpserver/internal/linalg"
)

// periodic is the Gaussian profile on a circle. With the angle θ = 2πx/p, the squared distance
// between points (cos θ, sin θ)/ℓ is 4·sin²(πΔx/p)/ℓ², so no pair of points needs a sine of its own.
// Its features are that pair for each input, and then (sin θ/ℓ, −cos θ/ℓ, θ) for each, for the derivatives.
type periodic struct{}

func (periodic) features(t *term) int { return 5 * len(t.inputs) }

func (periodic) extras(t *term, features []float64, i int) []float64 {
	return columns(features, 2*len(t.inputs)+3*i, 3)
}

func (p periodic) place(t *term, features, inputs []float64) {
	for i, input := range t.inputs {
		circle, extras, radius := columns(features, 2*i, 2), p.extras(t, features, i), 1/t.lengthscales[i].value
		for l, x := range columns(inputs, input, 1) {
			turns := x / t.periods[i].value
			sin, cos := math.Sincos(2 * math.Pi * (turns - math.RoundToEven(turns)))
			circle[l], circle[lanes+l] = cos*radius, sin*radius
			extras[l], extras[lanes+l], extras[2*lanes+l] = sin*radius, -cos*radius, 2*math.Pi*turns
		}
	}
}

func (periodic) values(t *term, b *block) {
	linalg.Distances(b.kept, columns(b.a, 0, 2*len(t.inputs)), b.b)
	gaussian(t, b, false)
}

// sines sets b.out to weights·sin(θa − θb)/ℓ².
func (p periodic) sines(t *term, b *block, i int, weights []float64) {
	dots(b.out, columns(p.extras(t, b.a, i), 0, 2), columns(b.b, 2*i, 2), 1)
	linalg.Mul(b.out, b.out, weights)
}

func (p periodic) derivatives(t *term, b *block, emit Emit) {
	value := b.weighed(b.spare, b.value)
	for i := range t.inputs {
		if period := t.periods[i]; period.learned >= 0 {
			p.sines(t, b, i, value)
			linalg.Gaps(b.out, b.out, p.extras(t, b.a, i)[2*lanes:], p.extras(t, b.b, i)[2*lanes:])
			emit(period.learned, b.out)
		}
		if lengthscale := t.lengthscales[i]; lengthscale.learned >= 0 {
			linalg.Distances(b.out, columns(b.a, 2*i, 2), columns(b.b, 2*i, 2))
			linalg.Mul(b.out, b.out, value)
			emit(lengthscale.learned, b.out)
		}
	}
}

func (p periodic) slopes(t *term, b *block, emit Emit) {
	value := b.weighed(b.spare, b.value)
	for i, input := range t.inputs {
		p.sines(t, b, i, value)
		linalg.Affine(b.out, b.out, 0, 2*math.Pi/t.periods[i].value)
		emit(input, b.out)
	}
}
