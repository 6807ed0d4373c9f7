package exact

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Predictor is the part of a gp.Posterior that predicts.
type Predictor struct {
	basis *Basis
	// alpha costs a pass over the factor that variances and appends do not need, so it waits until it is asked for.
	alpha func() []float64
}

// NewPredictor returns a predictor from a basis, which must not change once it has predicted.
func NewPredictor(b *Basis) Predictor {
	return Predictor{b, sync.OnceValue(func() []float64 { return b.unwhiten(b.Residual) })}
}

// prediction is one call of Predict. With v = L⁻¹·k(X, x), the mean is m + v·L⁻¹(y − m), and the variance is
// k(x, x) − v·v, plus u²/1ᵀK⁻¹1 with u = 1 − v·L⁻¹1 where the mean m is estimated, plus |Doubt⁻¹·v|².
type prediction struct {
	*Basis
	alpha     func() []float64
	part      *kernel.Kernel // the kernel, or the summand that was asked about
	meanShare float64        // how much of the prior mean is in what is predicted: 1, or 0 for a summand
	x         gp.Rows
	out       gp.Moments
}

// Predict implements gp.Posterior. A row takes O(n) for its mean and O(n²) for its variance.
func (p Predictor) Predict(ctx context.Context, x gp.Rows, want gp.Want) (gp.Moments, error) {
	q := prediction{Basis: p.basis, alpha: p.alpha, part: p.basis.Kernel, meanShare: 1, x: x, out: gp.NewMoments(x, want)}
	if want.Summand > 0 {
		q.part, q.meanShare = q.Kernel.Summands()[want.Summand-1], 0
	}
	var err error
	switch {
	case want.VarianceGradient || want.Variance && x.Len() <= linalg.FewVectors:
		err = q.inChunks(ctx, linalg.FewVectors, q.byVectors)
	case want.Variance && !want.Covariance:
		err = q.inChunks(ctx, q.group(ctx)*lanes, q.byPanels)
	case !want.Covariance:
		err = q.inChunks(ctx, lanes, q.means)
	}
	if err == nil && want.Covariance {
		err = q.jointly(ctx)
	}
	if err == nil && (want.Gradient || want.VarianceGradient) {
		err = q.inChunks(ctx, lanes, q.gradients)
	}
	return q.out, err
}

// Cost implements gp.Posterior.
func (p Predictor) Cost(rows int, want gp.Want) gp.Cost {
	cost := PredictCost(p.basis.Kernel, p.basis.Points.Len(), rows, want)
	if p.basis.Doubt != nil {
		return cost.Plus(cost)
	}
	return cost
}

// PredictCost estimates what it takes to predict at so many rows from so many points.
func PredictCost(k *kernel.Kernel, points, rows int, want gp.Want) gp.Cost {
	n, m := float64(linalg.Padded(points)), float64(rows)
	flops, held := m*n*k.Work(), 0.0
	if want.Variance || want.Covariance || want.VarianceGradient {
		flops += m * n * n
		held = n * min(float64(linalg.Padded(rows)), float64(linalg.Workers(context.Background())*linalg.MaxGroup*lanes))
	}
	if want.Covariance {
		flops += m * m * (n + k.Work())
		held = (m + lanes) * (n + m)
	}
	if want.Gradient || want.VarianceGradient {
		flops += 3 * m * n * k.Work()
	}
	if want.VarianceGradient {
		flops += 20 * m * n * n
	}
	return gp.Cost{Bytes: 8 * int64(held), Seconds: linalg.Seconds(flops)}
}

// group returns how many panels of rows to solve together. Only a factor too large for the cache gains from several.
func (q *prediction) group(ctx context.Context) int {
	return max(min(q.Points.Len()/250, linalg.Panels(q.x.Len())/linalg.Workers(ctx), linalg.MaxGroup), 1)
}

// inChunks calls work for each run of size rows, with the rows placed in the workspace.
func (q *prediction) inChunks(ctx context.Context, size int, work func(ctx context.Context, w *workspace, from int) error) error {
	return linalg.Parallel(ctx, (q.x.Len()+size-1)/size, func(_, chunk int) error {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		q.Kernel.Place(&w.points, q.x.Slice(chunk*size, min((chunk+1)*size, q.x.Len())))
		return work(ctx, w, chunk*size)
	})
}

func (q *prediction) means(_ context.Context, w *workspace, from int) error {
	block, alpha := w.block[:w.points.Len()*lanes], q.alpha()
	for i := range q.Points.Panels() {
		q.part.Block(&w.Scratch, block, q.Points.Panel(i), w.points.Panel(0))
		linalg.MulVecT(q.out.Mean[from:], block, alpha[i*lanes:], 1)
	}
	floats.AddConst(q.meanShare*q.Mean, q.out.Mean[from:from+w.points.Len()])
	return nil
}

// finish sets a row's moments from k(x, x) and v's products with itself, the residual and the ones. It returns u/1ᵀK⁻¹1.
func (q *prediction) finish(row int, prior, explained, shift, weight float64) (pull float64) {
	q.out.Mean[row] = q.meanShare*q.Mean + shift
	if q.Precision > 0 {
		pull = (q.meanShare - weight) / q.Precision
	}
	if q.out.Variance != nil {
		q.out.Variance[row] = max(prior-explained, 0) + pull*pull*q.Precision
	}
	return pull
}

func (q *prediction) byVectors(_ context.Context, w *workspace, from int) error {
	count := w.points.Len()
	vectors, block := w.vectors(count, len(q.Residual)), w.block[:count*lanes]
	for i := range q.Points.Panels() {
		q.part.Block(&w.Scratch, block, q.Points.Panel(i), w.points.Panel(0))
		for j, vector := range vectors {
			copy(vector[i*lanes:], block[j*lanes:][:q.Points.Used(i)])
		}
	}
	q.Factor.SolveVecs(vectors...)
	q.part.Diagonal(&w.Scratch, block[:count], w.points.Panel(0))
	for j, v := range vectors {
		shift, weight := floats.Dot(v, q.Residual), floats.Dot(v[:len(q.Ones)], q.Ones)
		pull := q.finish(from+j, block[j], q.explain(v), shift, weight)
		floats.AddScaled(v[:len(q.Ones)], pull, q.Ones)
	}
	if q.out.VarianceGradient.Values != nil {
		q.varianceGradients(w, from, vectors)
	}
	return nil
}

// explain returns how much of the variance v takes away, and removes from v the share that is in doubt.
func (q *prediction) explain(v []float64) float64 {
	explained := floats.Dot(v, v)
	if q.Doubt != nil {
		doubted := slices.Clone(v)
		q.Doubt.SolveVecs(doubted)
		explained -= floats.Dot(doubted, doubted)
		q.Doubt.SolveVecsT(doubted)
		floats.Sub(v, doubted)
	}
	return explained
}

func (q *prediction) byPanels(ctx context.Context, w *workspace, from int) error {
	return q.solvePanels(ctx, w, from, w.vectors(w.points.Panels(), q.columns()*lanes), nil)
}

// columns returns the length of v, with that of Doubt⁻¹·v after it.
func (q *prediction) columns() int {
	if q.Doubt != nil {
		return 2 * len(q.Residual)
	}
	return len(q.Residual)
}

// halves splits panels into v and, if there is any doubt, Doubt⁻¹·v.
func (q *prediction) halves(panels [][]float64) (solved, doubted [][]float64) {
	for _, panel := range panels {
		solved, doubted = append(solved, panel[:len(q.Residual)*lanes]), append(doubted, panel[len(q.Residual)*lanes:])
	}
	return solved, doubted
}

// solvePanels leaves v for each row of the workspace in panels, which start as zeros, and finish's result in pulls, if given.
func (q *prediction) solvePanels(ctx context.Context, w *workspace, from int, panels [][]float64, pulls []float64) error {
	for i, panel := range panels {
		q.part.Panel(&w.Scratch, panel[:q.Points.Len()*lanes], w.points.Panel(i), &q.Points)
	}
	solved, doubted := q.halves(panels)
	err := q.Factor.SolveRows(ctx, solved, w.points.Len())
	if err == nil && q.Doubt != nil {
		for i, v := range solved {
			copy(doubted[i], v)
		}
		err = q.Doubt.SolveRows(ctx, doubted, w.points.Len())
	}
	if err != nil {
		return err
	}
	for i, v := range solved {
		clear(w.block[:4*lanes])
		prior, explained, shift, weight := w.block[:w.points.Used(i)], w.block[lanes:], w.block[2*lanes:], w.block[3*lanes:]
		q.part.Diagonal(&w.Scratch, prior, w.points.Panel(i))
		if q.Doubt != nil {
			linalg.LaneDots(explained, doubted[i], doubted[i])
			floats.Scale(-1, explained[:lanes])
		}
		linalg.LaneDots(explained, v, v)
		linalg.MulVec(shift, v, q.Residual, 1)
		linalg.MulVec(weight, v[:len(q.Ones)*lanes], q.Ones, 1)
		for l := range prior {
			row := from + i*lanes + l
			if pull := q.finish(row, prior[l], explained[l], shift[l], weight[l]); pulls != nil {
				pulls[row] = pull
			}
		}
	}
	return nil
}

// jointly sets the covariance, k(x, x′) − v·v′ + u·u′/1ᵀK⁻¹1, along with the means and variances.
func (q *prediction) jointly(ctx context.Context) error {
	panels, pulls := linalg.NewPanels(linalg.Panels(q.x.Len()), q.columns()), make([]float64, q.x.Len())
	err := q.inChunks(ctx, q.group(ctx)*lanes, func(ctx context.Context, w *workspace, from int) error {
		return q.solvePanels(ctx, w, from, panels[from/lanes:][:w.points.Panels()], pulls)
	})
	if err != nil {
		return err
	}
	solved, doubted := q.halves(panels)
	err = Covariance(ctx, q.out.Covariance, q.part, q.x, func(first int, rows [][]float64) {
		linalg.MulPanels(rows, solved[first:][:len(rows)], solved[:first+len(rows)], -1)
		linalg.MulPanels(rows, doubted[first:][:len(rows)], doubted[:first+len(rows)], 1)
	})
	for i, pull := range pulls {
		row := q.out.Covariance.Row(i)
		for j, other := range pulls {
			row[j] += pull * other * q.Precision
		}
		if row[i] = max(row[i], 0); q.out.Variance != nil {
			row[i] = q.out.Variance[i]
		}
	}
	return err
}
