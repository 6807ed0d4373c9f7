package model

import (
	"context"

	"gpserver/internal/model/gp"
)

// Latent is a GP on the scale that it models, which under the log transform is that of log y.
type Latent struct {
	gp.Posterior
	Data  gp.Data
	Noise float64 // the variance of a new observation
	Log   bool
}

// Latent returns the model's GP.
func (m *Model) Latent() Latent {
	return Latent{
		Posterior: m.posterior, Data: transformed(m.data, m.fitted.Transform),
		Noise: m.fitted.NoiseVariance, Log: m.fitted.Transform == logTransform,
	}
}

// Suppose returns the GP as it would be after observing y at the rows of x.
func (l Latent) Suppose(ctx context.Context, x gp.Rows, y []float64) (_ Latent, err error) {
	more := gp.Data{Inputs: l.Data.Inputs, X: x, Y: y}
	if l.Data.Noise != nil {
		more.Noise = each(len(y), func(int) float64 { return l.Noise })
	}
	l.Data = l.Data.Concat(more)
	l.Posterior, err = l.Extend(ctx, l.Data)
	return l, err
}
