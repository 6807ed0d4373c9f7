package model

import (
	"context"

	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/inducing"
	"gpserver/internal/model/large"
	"gpserver/internal/model/vecchia"
)

// by returns the fit with its method set.
func (f Fitted) by(a large.Approximation) Fitted {
	switch f.Neighbors, f.Inducing = a.Neighbors, a.Points; {
	case a.Neighbors > 0:
		f.Method, f.Report.NLMLKind = large.Vecchia, "approximate"
	case a.Points != nil:
		f.Method, f.Report.NLMLKind = large.Inducing, "bound"
	default:
		f.Method, f.Report.NLMLKind = exactMethod, exactMethod
	}
	return f
}

func (f Fitted) assumptions() gp.Assumptions {
	assumed := gp.Assumptions{Jitter: f.Report.Jitter}
	if !f.PerRowNoise {
		assumed.Noise = f.NoiseVariance
	}
	if !f.MeanLearned {
		assumed.Mean = new(f.PriorMean)
	}
	return assumed
}

// condition returns the posterior given all the model's rows, by its method.
func (m *Model) condition(ctx context.Context) (gp.Posterior, error) {
	data, assumed := transformed(m.data, m.fitted.Transform), m.fitted.assumptions()
	switch m.fitted.Method {
	case large.Inducing:
		return inducing.Condition(ctx, m.kernel, data, assumed, m.fitted.Inducing)
	case large.Vecchia:
		return vecchia.Condition(ctx, m.kernel, data, assumed, m.fitted.Neighbors)
	default:
		return exact.Condition(ctx, m.kernel, data, assumed)
	}
}

// recall is condition for a model that has been conditioned before. Vecchia's then needs no pass over the rows.
func (m *Model) recall(ctx context.Context) (gp.Posterior, error) {
	f := m.fitted
	if f.Method != large.Vecchia {
		return m.condition(ctx)
	}
	data := transformed(m.data, f.Transform)
	summary := gp.Summary{NLML: f.Report.NLML - jacobian(data.Y, f.Transform), Mean: f.PriorMean, MeanVariance: f.MeanVariance, Jitter: f.Report.Jitter}
	return vecchia.Restore(ctx, m.kernel, data, f.assumptions().Noise, f.Neighbors, summary)
}
