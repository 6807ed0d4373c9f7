package large

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"gpserver/internal/model/gp"
)

const (
	trialRows = 1200 // are scored in each trial, at most
)

// blockShares are the shares of the rows that the blocks hold: a few wide gaps, and more narrow ones.
var blockShares = slices.Concat(slices.Repeat([]float64{0.025}, 3), slices.Repeat([]float64{0.006}, 10))

// holdout splits the data for two trials. Random rows show how well a model interpolates.
// Rows inside blocks show how it does in gaps and in the future, which can be quite another matter.
type holdout struct {
	kept   gp.Data
	trials []gp.Data
}

func newHoldout(data gp.Data) holdout {
	var kept, random, inBlocks []int
	blocked, rng := blockedRows(data), rand.New(rand.NewPCG(6, 6))
	share := min(trialRows/float64(data.Len()), 0.1)
	for row := range data.Len() {
		switch {
		case blocked[row]:
			inBlocks = append(inBlocks, row)
		case rng.Float64() < share:
			random = append(random, row)
		default:
			kept = append(kept, row)
		}
	}
	h := holdout{kept: data.Pick(kept)}
	for _, rows := range [][]int{random, inBlocks} {
		if len(rows) > 0 {
			h.trials = append(h.trials, data.Pick(rows).Pick(gp.SampleRows(len(rows), trialRows)))
		}
	}
	return h
}

// blockedRows marks the rows nearest to a few centres, the first of which are at the far ends of inputs.
// With a time input the blocks are stretches of time.
func blockedRows(data gp.Data) []bool {
	const edges = 2
	sample := data.X.Pick(gp.SampleRows(data.Len(), 5000))
	clock := slices.IndexFunc(data.Inputs, func(input gp.Input) bool { return input.Type == gp.Time })
	weights, axes := make([]float64, sample.Width), []int{}
	for i, input := range data.Inputs {
		if spread := stat.Variance(sample.Column(i), nil); spread > 0 && input.Type != gp.Category && (clock < 0 || i == clock) {
			weights[i], axes = 1/spread, append(axes, i)
		}
	}
	blocked, distances, rng := make([]bool, data.Len()), make([]float64, sample.Len()), rand.New(rand.NewPCG(8, 8))
	for block, share := range blockShares {
		centre := slices.Clone(sample.Row(rng.IntN(sample.Len())))
		if block < min(len(axes), edges) {
			centre[axes[block]] = slices.Max(sample.Column(axes[block]))
		}
		for i := range distances {
			distances[i] = distance(weights, centre, sample.Row(i))
		}
		slices.Sort(distances)
		radius := distances[int(share*float64(len(distances)))]
		for row := range blocked {
			blocked[row] = blocked[row] || distance(weights, centre, data.X.Row(row)) < radius
		}
	}
	return blocked
}

func distance(weights, a, b []float64) (sum float64) {
	for i, weight := range weights {
		sum += weight * (a[i] - b[i]) * (a[i] - b[i])
	}
	return sum
}

// outcome is how a model did. A trial's loss averages its log RMSE and its log loss, so a difference of 0.01 is about 1% of the error.
type outcome struct {
	loss     float64 // over both trials
	random   float64 // the loss on the random rows alone
	expected float64 // the loss that the model's own variances foretell, which no luck moves
	complete bool    // inducing points explain all but a sliver, so the model is as good as exact
}

// hopeless is the outcome of a model that cannot be conditioned.
var hopeless = outcome{loss: math.Inf(1), random: math.Inf(1), expected: math.Inf(1)}

// try scores a posterior given the kept rows.
func (h holdout) try(ctx context.Context, posterior gp.Posterior, noise float64) (o outcome, err error) {
	const outlier = 36 // squared standard deviations, past which one row would decide
	for t, trial := range h.trials {
		moments, err := posterior.Predict(ctx, trial.X, gp.Want{Variance: true})
		if err != nil {
			return o, err
		}
		squares, misfit, spread, n := math.SmallestNonzeroFloat64, 0.0, 0.0, float64(trial.Len())
		for i, y := range trial.Y {
			square, variance := (y-moments.Mean[i])*(y-moments.Mean[i]), moments.Variance[i]+noise+math.SmallestNonzeroFloat64
			if trial.Noise != nil {
				variance += trial.Noise[i]
			}
			squares, misfit, spread = squares+square/n, misfit+min(square/variance, outlier)/n, spread+math.Log(variance)/n
		}
		loss := (math.Log(squares) + misfit + spread) / 4
		if t == 0 {
			o.random = loss
		}
		o.loss, o.expected = o.loss+loss/float64(len(h.trials)), o.expected+spread/2/float64(len(h.trials))
	}
	return o, nil
}
