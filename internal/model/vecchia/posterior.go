package vecchia

import (
	"context"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Posterior is a gp.Posterior that answers for each row with an exact GP on that row's neighbours.
// It holds only an index of the rows, and the mean, which all of them help to estimate.
type Posterior struct {
	kernel    *kernel.Kernel
	data      gp.Data
	noise     float64
	neighbors int
	summary   gp.Summary
	index     *index
}

// Condition returns the posterior given data, in O(neighbours²) a row. It fails with linalg.ErrNotPositive if no jitter helps.
func Condition(ctx context.Context, k *kernel.Kernel, data gp.Data, assumed gp.Assumptions, neighbors int) (*Posterior, error) {
	l, err := NewLikelihood(ctx, k, data, assumed.Mean, neighbors, data.Len())
	if err != nil {
		return nil, err
	}
	summary, err := l.summarize(ctx, k, assumed.Noise, gp.Summary{Jitter: assumed.Jitter})
	if err != nil {
		return nil, err
	}
	return Restore(ctx, k, data, assumed.Noise, neighbors, summary)
}

// Restore returns the posterior whose summary is known. It only has to index the rows.
func Restore(ctx context.Context, k *kernel.Kernel, data gp.Data, noise float64, neighbors int, summary gp.Summary) (*Posterior, error) {
	ix, err := (&index{spaces: k.Spaces()}).over(ctx, data.X)
	return &Posterior{kernel: k, data: data, noise: noise, neighbors: neighbors, summary: summary, index: ix}, err
}

// summarize adds the likelihood's rows to the summary of the rows before them.
func (l *Likelihood) summarize(ctx context.Context, k *kernel.Kernel, noise float64, before gp.Summary) (after gp.Summary, err error) {
	err = linalg.WithJitter(len(l.groups[len(l.groups)-1].rows), k.Level(), before.Jitter, func(jitter float64) error {
		evidence, err := l.evaluate(ctx, k, noise+jitter, inverse(before.MeanVariance))
		after = gp.Summary{NLML: before.NLML + evidence.NLML(1), Mean: l.mean, MeanVariance: inverse(l.precision), Jitter: jitter}
		return err
	})
	return after, err
}

// inverse turns the variance of a mean into its precision, and back. Both are 0 for a fixed mean.
func inverse(value float64) float64 {
	if value == 0 {
		return 0
	}
	return 1 / value
}

// Extend implements gp.Posterior. The new rows come last in the order, so the old ones need no work.
func (p *Posterior) Extend(ctx context.Context, all gp.Data) (gp.Posterior, error) {
	q, err := *p, error(nil)
	if q.index, err = p.index.over(ctx, all.X); err != nil {
		return nil, err
	}
	planner, added := newPlanner(q.index.spaces, all.X, p.data.Len(), p.neighbors), all.Len()-p.data.Len()
	sources := make([][]*tree, len(planner.spaces))
	for i := range sources {
		sources[i] = []*tree{q.index.sources[i].settled, q.index.sources[i].recent}
	}
	if err := planner.addLevel(ctx, 0, added, added, sources); err != nil {
		return nil, err
	}
	l := &Likelihood{data: all, groups: planner.groups, mean: p.summary.Mean, learnedMean: p.summary.MeanVariance > 0}
	q.data = all
	q.summary, err = l.summarize(ctx, p.kernel, p.noise, p.summary)
	return &q, err
}

// Summary implements gp.Posterior.
func (p *Posterior) Summary() gp.Summary { return p.summary }

// Bytes implements gp.Posterior.
func (p *Posterior) Bytes() int64 { return p.index.bytes() }
