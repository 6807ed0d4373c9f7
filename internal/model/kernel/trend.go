package kernel

import (
	"cmp"
	"math"

	"gpserver/internal/linalg"
)

// dots sets a block, which must have the capacity of a tile, to α times the dot products of the rows of a and b.
func dots(dst, a, b []float64, alpha float64) {
	clear(dst[:tile])
	linalg.MulTile(dst[:tile], a, b, alpha)
}

// shifted is what families share whose features are x − c, and that learn only a variance.
type shifted struct{}

func (shifted) features(t *term) int { return len(t.inputs) }

func (shifted) place(t *term, features, inputs []float64) {
	for i, input := range t.inputs {
		linalg.Affine(columns(features, i, 1), columns(inputs, input, 1), t.centre[input]-t.place[i].value, 1)
	}
}

func (shifted) derivatives(*term, *block, Emit) {}

// constant is the same for every pair of points.
type constant struct{ shifted }

func (constant) values(t *term, b *block) { linalg.Affine(b.value, ones, 0, t.variance.value) }

func (constant) slopes(*term, *block, Emit) {}

// linear is (x − c)·(x′ − c).
type linear struct{ shifted }

func (linear) values(t *term, b *block) {
	dots(b.out, columns(b.a, 0, len(t.inputs)), b.b, t.variance.value)
	copy(b.value, b.out)
}

func (linear) slopes(t *term, b *block, emit Emit) {
	linalg.Affine(b.spare, b.weighed(b.spare, ones), 0, t.variance.value)
	for i, input := range t.inputs {
		linalg.Gaps(b.out, b.spare, b.a[i*lanes:], zeros)
		emit(input, b.out)
	}
}

// wiener is (|s| + |t| − |s − t|)/2: Brownian motion that runs both ways from its origin.
type wiener struct{ shifted }

func (wiener) values(t *term, b *block) {
	for j, right := range b.b[:len(b.value)/lanes] {
		side, reach, values := math.Copysign(t.variance.value, right), math.Abs(right)*t.variance.value, columns(b.value, j, 1)
		for l, left := range b.a[:lanes] {
			values[l] = max(min(left*side, reach), 0)
		}
	}
}

// slopes takes the average of the two sides at a kink.
func (wiener) slopes(t *term, b *block, emit Emit) {
	for at := range b.out {
		left, right := b.a[at%lanes], b.b[at/lanes]
		b.out[at] = t.variance.value * float64(cmp.Compare(right, 0)+cmp.Compare(left, right)) / 2
	}
	emit(t.inputs[0], b.weighed(b.out, b.out))
}
