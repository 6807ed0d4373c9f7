package model

import (
	"cmp"
	"context"
	"slices"

	"gpserver/internal/model/gp"
	"gpserver/internal/model/inducing"
	"gpserver/internal/model/learn"
)

// Append returns the model with more rows and the same hyperparameters. A learned prior mean is estimated
// again. The inputs of more are the model's, with any new levels after the old.
func (m *Model) Append(ctx context.Context, spec Spec, more gp.Data) (*Model, error) {
	if err := m.checkAppend(spec, more); err != nil {
		return nil, err
	}
	longer := &Model{fitted: m.fitted, data: m.data.Concat(more), kernel: m.kernel}
	if m.fitted.NoiseVariance == 0 && more.Noise == nil || slices.Contains(more.Noise, 0) {
		if err := contradiction(longer.data, m.kernel, m.data.Len()); err != nil {
			return nil, err
		}
	}
	return longer.with(longer.extend(ctx, spec, m.posterior))
}

// extend returns the posterior given the model's rows, from that given the first of them. Where the
// rows have outgrown the method or its inducing points, it changes those.
func (m *Model) extend(ctx context.Context, spec Spec, before gp.Posterior) (gp.Posterior, error) {
	data := transformed(m.data, m.fitted.Transform)
	outgrown := m.fitted.Method == exactMethod && spec.outgrowsExact(data.Len())
	if sparse, ok := before.(*inducing.Posterior); ok {
		limit := spec.pointLimit(data.Len())
		points, err := sparse.Cover(ctx, data, limit)
		if err != nil {
			return nil, err
		}
		if outgrown = len(points) >= limit; !outgrown && len(points) > len(m.fitted.Inducing) {
			m.fitted.Inducing = points
			return m.condition(ctx)
		}
	}
	if !outgrown {
		return before.Extend(ctx, data)
	}
	assumed := m.fitted.assumptions()
	settled, err := spec.chooser(data, assumed.Mean, noiseless(assumed.Noise, data)).Settle(ctx, m.kernel, assumed.Noise)
	if err != nil {
		return nil, err
	}
	m.fitted = m.fitted.by(settled)
	return m.condition(ctx)
}

func (m *Model) checkAppend(spec Spec, more gp.Data) error {
	switch {
	case len(m.data.X.Values)+len(more.X.Values) > gp.MaxCells:
		return gp.Errorf(gp.TooLarge, "too_many_cells", "a model takes %d cells at most, rows times inputs; replace it with one of fewer rows", gp.MaxCells).At("/x")
	case m.claimsConstant() && !learn.IsConstant(append([]float64{m.data.Y[0]}, more.Y...)):
		return invalid("/refit", "refit_needed", "the model was fitted to a constant y, so its variances are near zero and cannot describe these rows; send them with refit true")
	case m.fitted.PerRowNoise && more.Noise == nil:
		return invalid("/noise_variance", "invalid_noise", "each of the model's rows has its own noise; give noise_variance for the new rows too, or noise_column with a table")
	case !m.fitted.PerRowNoise && more.Noise != nil:
		return invalid("/noise_variance", "invalid_noise", "the model has one noise variance for all rows; leave noise_variance out")
	}
	return cmp.Or(checkShape(more), checkRows(more, m.fitted.Transform), checkRowLimit(spec.Method, m.data.Len()+more.Len()))
}

// claimsConstant reports whether the model has seen y never vary, and has only the nominal variances that follow from that.
func (m *Model) claimsConstant() bool {
	if m.data.Len() < 2 || !learn.IsConstant(m.data.Y) {
		return false
	}
	y := transformed(gp.Data{Y: m.data.Y[:1]}, m.fitted.Transform).Y[0]
	return m.kernel.Level()+m.fitted.NoiseVariance < 1e-10*cmp.Or(y*y, 1)
}
