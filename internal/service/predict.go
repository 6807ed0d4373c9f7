package service

import (
	"context"
	"fmt"
	"math"
	"time"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
)

// batchedRows is the size up to which a query joins others. A larger one fills a pass over the factor by itself.
const batchedRows = 24

// Predict answers a query. Small ones that arrive together share one pass over the model's factor.
func (c *Call) Predict(ctx context.Context, m *Loaded, q model.Query) (model.Prediction, error) {
	cost, err := m.Model.PredictCost(q)
	if err != nil {
		return model.Prediction{}, err
	}
	defer func(start time.Time) { c.metrics.predictDuration.Observe(time.Since(start).Seconds()) }(time.Now())
	if !q.Pointwise() || q.X.Len() > batchedRows {
		return compute(ctx, c, rowsTask("the prediction", cost, q.X.Len()),
			func() (model.Prediction, error) { return m.Model.Predict(ctx, q) })
	}
	if err := c.Reserve(ctx, cost.Bytes, "the prediction"); err != nil {
		return model.Prediction{}, err
	}
	batch, index, err := c.predictions.do(m.Model, q)
	if err != nil {
		return m.Model.Predict(ctx, q) // one bad query must not fail the others of its batch
	}
	return batch.Answer(index)
}

func (s *Service) predictTogether(m *model.Model, queries []model.Query) (*model.Batch, error) {
	s.metrics.batchSize.Observe(float64(len(queries)))
	defer makeWay()()
	return m.PredictTogether(context.Background(), queries)
}

// rowsTask describes work whose time is proportional to its rows.
func rowsTask(what string, cost model.Cost, rows int) task {
	t := task{what: what, cost: cost}
	if cost.Seconds > longestCall {
		t.split = fmt.Sprintf("send up to %.0f rows at a time", math.Max(1, 0.9*longestCall/cost.Seconds*float64(rows)))
	}
	return t
}

// Score measures a model against rows that it has not seen.
func (c *Call) Score(ctx context.Context, m *Loaded, heldOut gp.Data, level float64) (model.Score, error) {
	cost, err := m.Model.PredictCost(model.Query{X: heldOut.X, Level: level})
	if err != nil {
		return model.Score{}, err
	}
	return compute(ctx, c, rowsTask("the score", cost, heldOut.Len()),
		func() (model.Score, error) { return m.Model.Score(ctx, heldOut, level) })
}

const fewerSamples = "ask for fewer rows or samples"

// Sample draws from a model's posterior.
func (c *Call) Sample(ctx context.Context, m *Loaded, draw model.Draw) (gp.Rows, error) {
	cost, err := m.Model.SampleCost(draw)
	if err != nil {
		return gp.Rows{}, err
	}
	return compute(ctx, c, task{"sampling", fewerSamples, cost}, func() (gp.Rows, error) { return m.Model.Sample(ctx, draw) })
}

// PriorSample draws from a kernel's prior.
func (c *Call) PriorSample(ctx context.Context, kernel string, inputs []gp.Input, draw model.Draw) (gp.Rows, error) {
	cost, err := model.PriorSampleCost(draw)
	if err != nil {
		return gp.Rows{}, err
	}
	return compute(ctx, c, task{"sampling", fewerSamples, cost},
		func() (gp.Rows, error) { return model.PriorSample(ctx, kernel, inputs, draw) })
}

// Diagnostics scores a model by leaving out each row.
func (c *Call) Diagnostics(ctx context.Context, m *Loaded, level float64) (model.Diagnostics, error) {
	return compute(ctx, c, task{"leaving out each row", "use score with held-out rows", m.Model.DiagnosticsCost()},
		func() (model.Diagnostics, error) { return m.Model.Diagnostics(ctx, level) })
}

// Compare fits kernels to a model's data, with its other settings, and keeps none of them.
func (c *Call) Compare(ctx context.Context, ref string, kernels []string) ([]model.Candidate, error) {
	info, data, err := c.Data(ctx, ref)
	if err != nil {
		return nil, err
	}
	spec := info.Serving.Spec
	spec.Transform = info.Serving.Fitted.Transform
	cost, err := model.CompareCost(spec, data, kernels)
	if err != nil {
		return nil, err
	}
	// How many steps a fit takes is only guessed, so this call has a deadline as well as an estimate.
	const split = "send fewer kernels at a time, or fit each as a model of its own"
	limited, cancel := context.WithTimeout(ctx, 2*longestCall*time.Second)
	defer cancel()
	candidates, err := compute(ctx, c, task{"the comparison", split, cost},
		func() ([]model.Candidate, error) { return model.Compare(limited, spec, data, kernels) })
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = gp.Errorf(gp.TooLarge, "too_much_work", "the comparison was stopped after %d s; %s", 2*longestCall, split)
	}
	return candidates, err
}
