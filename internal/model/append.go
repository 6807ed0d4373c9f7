package model

import (
	"cmp"
	"context"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
)

// Append returns the model with more rows and the same hyperparameters. A learned prior mean is estimated
// again. The inputs of more are the model's, with any new levels after the old.
func (m *Model) Append(ctx context.Context, _ Spec, more gp.Data) (*Model, error) {
	if err := m.checkAppend(more); err != nil {
		return nil, err
	}
	longer := &Model{fitted: m.fitted, data: m.data.Concat(more), kernel: m.kernel}
	if m.fitted.PerRowNoise || m.fitted.NoiseVariance == 0 {
		if err := contradiction(longer.data, m.kernel, m.data.Len()); err != nil {
			return nil, err
		}
	}
	return longer.with(m.posterior.Extend(ctx, transformed(longer.data, m.fitted.Transform)))
}

func (m *Model) checkAppend(more gp.Data) error {
	switch {
	case m.fitted.PerRowNoise && more.Noise == nil:
		return invalid("/noise_variance", "invalid_noise", "each of the model's rows has its own noise; give noise_variance for the new rows too")
	case !m.fitted.PerRowNoise && more.Noise != nil:
		return invalid("/noise_variance", "invalid_noise", "the model has one noise variance for all rows; leave noise_variance out")
	}
	return cmp.Or(checkShape(more), checkRows(more, m.fitted.Transform), checkExactRows(m.data.Len()+more.Len()))
}

// AppendCost estimates the new memory and the time that appending so many rows takes.
func (m *Model) AppendCost(_ Spec, rows int) Cost {
	n, width := m.data.Len(), m.data.X.Width
	before, after := RestoreCost(m.fitted, n/linalg.Lanes*linalg.Lanes, width), RestoreCost(m.fitted, n+rows, width)
	return Cost{Bytes: after.Bytes - before.Bytes + 2*pointBytes(n+rows, width), Seconds: after.Seconds - before.Seconds}
}
