package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gpserver/internal/model/gp"
)

// Outputs lists what a Query may ask for. The first three are the default.
var Outputs = []string{"mean", "var_f", "var_y", "median", "interval_f", "interval_y", "cov_f", "cov_y", "gradient", "components"}

// DefaultLevel is the level of an interval when none is given.
const DefaultLevel = 0.95

// Asked returns the outputs of the query, which are the default ones if it names none.
func (q Query) Asked() []string {
	if q.Outputs == nil {
		return Outputs[:3]
	}
	return q.Outputs
}

func (q Query) asks(outputs ...string) bool {
	return slices.ContainsFunc(q.Asked(), func(output string) bool { return slices.Contains(outputs, output) })
}

// Pointwise reports whether the query can share a pass over the factor with others, in PredictTogether.
func (q Query) Pointwise() bool { return !q.asks("cov_f", "cov_y", "gradient", "components") }

// want returns the latent moments that a query needs. Under the log transform the mean depends on the variance.
func (m *Model) want(q Query) gp.Want {
	log := m.fitted.Transform == logTransform
	return gp.Want{
		Variance:         q.asks("var_f", "var_y", "interval_f", "interval_y", "cov_f", "cov_y") || log && q.asks("mean"),
		Covariance:       q.asks("cov_f", "cov_y"),
		Gradient:         q.asks("gradient"),
		VarianceGradient: log && q.asks("gradient"),
	}
}

// checkLevel allows 0, which stands for DefaultLevel.
func checkLevel(level float64) error {
	if !(level >= 0 && level < 1) {
		return invalid("/level", "invalid_level", "level must be between 0 and 1, as in 0.95, not %g", level)
	}
	return nil
}

// reach returns a checked level with its default, and how many standard deviations its interval reaches to each side.
func reach(given float64) (level, z float64) {
	level = cmp.Or(given, DefaultLevel)
	return level, math.Sqrt2 * math.Erfinv(level)
}

func checkJointRows(rows int) error {
	if rows > gp.MaxJointRows {
		return gp.Errorf(gp.TooLarge, "too_many_rows", "a covariance or joint sample takes %d rows at most, not %d; split x", gp.MaxJointRows, rows).At("/x")
	}
	return nil
}

func checkReply(numbers float64) error {
	if numbers > gp.MaxReplyNumbers {
		return gp.Errorf(gp.TooLarge, "reply_too_large", "the reply would hold %.0f numbers, and the limit is %d; ask for less at a time", numbers, gp.MaxReplyNumbers).At("/x")
	}
	return nil
}

// PredictCost checks a query, and estimates its work and the memory of its results.
func (m *Model) PredictCost(q Query) (Cost, error) {
	rows, numbers, want := q.X.Len(), 0, m.want(q)
	switch {
	case rows == 0:
		return Cost{}, invalid("/x", "no_rows", "x has no rows; give at least one")
	case len(q.Asked()) == 0:
		return Cost{}, invalid("/outputs", "invalid_output", "outputs is empty; leave it out, or choose from %s", strings.Join(Outputs, ", "))
	case len(q.Noise) > 1 && len(q.Noise) != rows:
		return Cost{}, invalid("/noise_variance", "length_mismatch", "x has %d rows but noise_variance has %d values; give one for each row, or one number", rows, len(q.Noise))
	case want.Covariance && rows > gp.MaxJointRows:
		return Cost{}, checkJointRows(rows)
	}
	cost := m.posterior.Cost(rows, want)
	for i, output := range q.Asked() {
		if !slices.Contains(Outputs, output) || slices.Index(q.Asked(), output) < i {
			return Cost{}, invalid(fmt.Sprint("/outputs/", i), "invalid_output", "%s is unknown or repeated; choose from %s", gp.Quote(output), strings.Join(Outputs, ", "))
		}
		numbers += rows * m.width(output, rows)
	}
	if q.asks("components") {
		cost.Seconds += float64(len(m.kernel.Summands())) * m.posterior.Cost(rows, gp.Want{Variance: true}).Seconds
	}
	return cost.Plus(Cost{Bytes: 2 * 8 * int64(numbers+2*rows)}), cmp.Or(checkLevel(q.Level), checkNoise(q.Noise), checkReply(float64(numbers)))
}

// width returns how many numbers an output has for each row.
func (m *Model) width(output string, rows int) int {
	switch output {
	case "interval_f", "interval_y":
		return 2
	case "cov_f", "cov_y":
		return rows
	case "gradient":
		return m.data.X.Width
	case "components":
		return 2 * len(m.kernel.Summands())
	default:
		return 1
	}
}

// Predict answers a query.
func (m *Model) Predict(ctx context.Context, q Query) (Prediction, error) {
	if _, err := m.PredictCost(q); err != nil {
		return Prediction{}, err
	}
	moments, err := m.posterior.Predict(ctx, q.X, m.want(q))
	if err != nil {
		return Prediction{}, err
	}
	p, err := m.answer(q, moments)
	if err == nil && q.asks("components") {
		p.Components, err = m.components(ctx, q.X)
	}
	return p, err
}

// believe adds the noise of new observations, which is the model's unless it is given, to latent moments.
func (m *Model) believe(moments gp.Moments, noise []float64) belief {
	if len(noise) == 0 {
		noise = []float64{m.fitted.NoiseVariance}
	}
	if len(noise) < len(moments.Mean) {
		noise = slices.Repeat(noise, len(moments.Mean))
	}
	return belief{Moments: moments, noise: noise, log: m.fitted.Transform == logTransform}
}

func (m *Model) answer(q Query, moments gp.Moments) (Prediction, error) {
	var p Prediction
	b := m.believe(moments, q.Noise)
	for _, output := range q.Asked() {
		switch output {
		case "mean":
			p.Mean = b.means()
		case "median":
			p.Median = b.medians()
		case "var_f":
			p.VarF = b.variances(false)
		case "var_y":
			p.VarY = b.variances(true)
		case "interval_f":
			p.IntervalF = b.intervals(q.Level, false)
		case "interval_y":
			p.IntervalY = b.intervals(q.Level, true)
		case "cov_f":
			p.CovF = b.covariance(false)
		case "cov_y":
			p.CovY = b.covariance(true)
		case "gradient":
			p.Gradient = b.gradient()
		}
	}
	return p, overflow(p.Mean, p.Median, p.VarF, p.VarY, p.IntervalF.Values, p.IntervalY.Values, p.CovF.Values, p.CovY.Values, p.Gradient.Values)
}

// overflow keeps NaN and infinities out of replies.
func overflow(results ...[]float64) error {
	if finite(results...) {
		return nil
	}
	return invalid("/x", "out_of_range", "the result overflows; a row of x is too far from the training data, so check its units")
}

func (m *Model) components(ctx context.Context, x gp.Rows) ([]Component, error) {
	var components []Component
	for i, summand := range m.kernel.Summands() {
		moments, err := m.posterior.Predict(ctx, x, gp.Want{Variance: true, Summand: i + 1})
		if err := cmp.Or(err, overflow(moments.Mean, moments.Variance)); err != nil {
			return nil, err
		}
		components = append(components, Component{Kernel: summand.String(), Mean: moments.Mean, VarF: moments.Variance})
	}
	return components, nil
}
