package exact

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
)

// gradients sets the gradient of the mean, αᵀ·∂k(X, x).
func (q *prediction) gradients(_ context.Context, w *workspace, from int) error {
	sums, alpha := w.vectors(q.x.Width, lanes), q.alpha()
	for i := range q.Points.Panels() {
		q.part.Slopes(&w.Scratch, w.points.Len(), q.Points.Panel(i), w.points.Panel(0), func(input int, block []float64) {
			linalg.MulVecT(sums[input], block, alpha[i*lanes:], 1)
		})
	}
	for input, sum := range sums {
		for j := range w.points.Len() {
			q.out.Gradient.Row(from + j)[input] = sum[j]
		}
	}
	return nil
}

// varianceGradients sets ∂k(x, x) − 2·cᵀ·∂k(X, x), where c, the weights of the training rows
// in the prediction, is L⁻ᵀ of the given vectors.
func (q *prediction) varianceGradients(w *workspace, from int, vectors [][]float64) {
	q.Factor.SolveVecsT(vectors...)
	here, out := w.points.Panel(0), q.out.VarianceGradient.Slice(from, from+len(vectors))
	q.part.Slopes(&w.Scratch, len(vectors), here, here, func(input int, block []float64) {
		for j := range vectors {
			out.Row(j)[input] += 2 * block[j*lanes+j]
		}
	})
	for i := range q.Points.Panels() {
		q.part.Slopes(&w.Scratch, len(vectors), q.Points.Panel(i), here, func(input int, block []float64) {
			for j, weights := range vectors {
				out.Row(j)[input] -= 2 * floats.Dot(block[j*lanes:][:lanes], weights[i*lanes:][:lanes])
			}
		})
	}
}
