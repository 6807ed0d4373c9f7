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

// blockedRows marks the rows nearest to a few centres. With a time input the blocks are stretches of time, the last among them.
func blockedRows(data gp.Data) []bool {
	sample := data.X.Pick(gp.SampleRows(data.Len(), 5000))
	clock := slices.IndexFunc(data.Inputs, func(input gp.Input) bool { return input.Type == gp.Time })
	weights := make([]float64, sample.Width)
	for i, input := range data.Inputs {
		if spread := stat.Variance(sample.Column(i), nil); spread > 0 && input.Type != gp.Category && (clock < 0 || i == clock) {
			weights[i] = 1 / spread
		}
	}
	blocked, distances, rng := make([]bool, data.Len()), make([]float64, sample.Len()), rand.New(rand.NewPCG(8, 8))
	for block, share := range blockShares {
		centre := slices.Clone(sample.Row(rng.IntN(sample.Len())))
		if block == 0 && clock >= 0 {
			centre[clock] = slices.Max(sample.Column(clock))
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

// loss scores a posterior given the kept rows. It averages the log RMSE and the log loss of each
// trial, so a difference of 0.01 is about 1% of the error.
func (h holdout) loss(ctx context.Context, posterior gp.Posterior, noise float64) (float64, error) {
	const outlier = 36 // squared standard deviations, past which one row would decide
	total := 0.0
	for _, trial := range h.trials {
		moments, err := posterior.Predict(ctx, trial.X, gp.Want{Variance: true})
		if err != nil {
			return 0, err
		}
		squares, logLoss, n := math.SmallestNonzeroFloat64, 0.0, float64(trial.Len())
		for i, y := range trial.Y {
			square, variance := (y-moments.Mean[i])*(y-moments.Mean[i]), moments.Variance[i]+noise+math.SmallestNonzeroFloat64
			if trial.Noise != nil {
				variance += trial.Noise[i]
			}
			squares, logLoss = squares+square/n, logLoss+(min(square/variance, outlier)+math.Log(variance))/n
		}
		total += (math.Log(squares) + logLoss) / 4
	}
	return total / float64(len(h.trials)), nil
}
