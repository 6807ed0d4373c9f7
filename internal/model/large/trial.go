package large

import (
	"context"
	"errors"
	"math"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/inducing"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/vecchia"
)

// trial names a model whose outcome is remembered.
type trial struct {
	Method
	kernel string
	noise  float64
}

// try returns the outcome of a model on the held-out rows.
func (c *Chooser) try(ctx context.Context, k *kernel.Kernel, noise float64, method Method) (outcome, error) {
	key := trial{method, k.String(), noise}
	o, known := c.outcomes[key]
	if known {
		return o, nil
	}
	if c.holdout == nil {
		c.holdout = new(newHoldout(c.data))
	}
	posterior, err := c.condition(ctx, k, gp.Assumptions{Noise: noise, Mean: c.mean}, method)
	if err == nil {
		o, err = c.holdout.try(ctx, posterior, noise)
		sparse, ok := posterior.(*inducing.Posterior)
		o.complete = ok && sparse.Missed() < sliver
	}
	if errors.Is(err, linalg.ErrNotPositive) || math.IsNaN(o.loss) {
		o, err = hopeless, nil
	}
	c.outcomes[key] = o
	return o, err
}

// condition returns the posterior given the kept rows. For Vecchia's, a sample gives the mean well enough.
func (c *Chooser) condition(ctx context.Context, k *kernel.Kernel, assumed gp.Assumptions, method Method) (gp.Posterior, error) {
	const sampled = 960
	kept := c.holdout.kept
	if method.Name == Inducing {
		rows, err := inducing.Select(ctx, k, kept, assumed, method.Size, negligible)
		if err != nil {
			return nil, err
		}
		return inducing.Condition(ctx, k, kept, assumed, rows)
	}
	sample, err := exact.Condition(ctx, k, kept.Pick(gp.SampleRows(kept.Len(), sampled)), assumed)
	if err != nil {
		return nil, err
	}
	return vecchia.Restore(ctx, k, kept, assumed.Noise, method.Size, sample.Summary())
}
