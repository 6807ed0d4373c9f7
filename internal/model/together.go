package model

import (
	"context"

	"gpserver/internal/model/gp"
)

// Batch is one pass over the factor for several queries.
type Batch struct {
	model   *Model
	queries []Query
	starts  []int // each query's first row in moments
	moments gp.Moments
}

// PredictTogether does the costly part of pointwise queries, which PredictCost has checked.
// An error may be the doing of any one of them.
func (m *Model) PredictTogether(ctx context.Context, queries []Query) (_ *Batch, err error) {
	b, rows, want := &Batch{model: m, queries: queries, starts: make([]int, len(queries))}, 0, gp.Want{}
	for i, q := range queries {
		b.starts[i], rows = rows, rows+q.X.Len()
		want.Variance = want.Variance || m.want(q).Variance
	}
	x := gp.NewRows(rows, m.data.X.Width)
	for i, q := range queries {
		copy(x.Values[b.starts[i]*x.Width:], q.X.Values)
	}
	b.moments, err = m.posterior.Predict(ctx, x, want)
	return b, err
}

// Answer returns the prediction of the query at an index. It is safe for concurrent use.
func (b *Batch) Answer(index int) (Prediction, error) {
	q, start := b.queries[index], b.starts[index]
	own := gp.Moments{Mean: b.moments.Mean[start:][:q.X.Len()]}
	if b.moments.Variance != nil {
		own.Variance = b.moments.Variance[start:][:q.X.Len()]
	}
	return b.model.answer(q, own)
}
