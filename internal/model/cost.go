package model

import (
	"context"
	"math"
	"slices"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/inducing"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/large"
	"gpserver/internal/model/learn"
	"gpserver/internal/model/vecchia"
)

// kernelSize returns the size of a kernel as it is written, or for an automatic one that of two scales and some seasons.
func kernelSize(text string, inputs int) kernel.Size {
	if expr, err := kernel.Parse(text); err == nil {
		return expr.Size(inputs)
	}
	return kernel.Size{Terms: 4, Features: 2*inputs + 15}
}

// dataBytes allows for a copy of the data with the target on both scales.
func dataBytes(rows, inputs int) int64 { return 8 * int64(rows) * int64(inputs+3) }

// pointBytes allows for the features of a kernel of a few terms, and some vectors.
func pointBytes(rows, inputs int) int64 { return 8 * int64(linalg.Padded(rows)) * int64(3*inputs+24) }

// RestoreCost estimates the peak memory and the time of Restore.
func RestoreCost(fitted Fitted, rows, inputs int) Cost {
	targets := Cost{Bytes: dataBytes(rows, 0)}
	switch fitted.Method {
	case large.Inducing:
		return targets.Plus(inducing.ConditionCost(kernelSize(fitted.Kernel, inputs), rows, len(fitted.Inducing)))
	case large.Vecchia:
		return targets.Plus(vecchia.RestoreCost(kernelSize(fitted.Kernel, inputs), rows))
	default:
		return Cost{Bytes: linalg.FactorBytes(rows) + pointBytes(rows, inputs), Seconds: linalg.Seconds(math.Pow(float64(rows), 3) / 3)}
	}
}

// FitCost estimates the peak memory and the time of Fit, the model that it returns included.
func FitCost(spec Spec, data gp.Data) Cost {
	if spec.isExact(data.Len()) {
		return exactFitCost(spec, data)
	}
	return largeFitCost(spec, data)
}

func exactFitCost(spec Spec, data gp.Data) Cost {
	n, width := data.Len(), data.X.Width
	parameters, points := 3*width+12, pointBytes(n, width)
	cost := RestoreCost(Fitted{Method: exactMethod}, n, width)
	if k, white, err := bindKernel(spec.Kernel, data.Inputs, gp.Rows{}); err == nil {
		parameters, points = len(k.Learned()), k.PointBytes(n)
		if parameters == 0 && (spec.NoiseVariance != nil || data.Noise != nil || white != nil && white.Fixed) {
			return cost.Plus(Cost{Bytes: points})
		}
	}
	return cost.Plus(searchCost(n, parameters)).Plus(Cost{Bytes: points + 2*data.Bytes() + peaksBytes(spec.Kernel, n)})
}

// peaksBytes allows for a periodogram, unless the kernel is written out and has no period.
func peaksBytes(text string, rows int) int64 {
	if expr, err := kernel.Parse(text); err == nil && !slices.ContainsFunc(expr.Terms(), func(t kernel.Term) bool { return t.Kind == "periodic" }) {
		return 0
	}
	return learn.PeaksBytes(rows)
}

// searchCost estimates what it takes to learn so many parameters exactly: many starts on a few rows, one to a
// thread, and then a few steps on all rows. With many parameters it is they, and not the rows, that set the cost.
func searchCost(rows, parameters int) Cost {
	const (
		startEvaluations, finalEvaluations = 200, 10
		threadRows, mostThreads            = 500, 8 // of descents that run side by side
		stepMatrices                       = 5      // of p×p, in a Newton step
	)
	p, workers := float64(parameters), linalg.Workers(context.Background())
	evaluation := func(rows int) float64 {
		n := float64(rows)
		return n*n*n + 25*n*n*p + 10*p*p*p
	}
	descent := func(rows, workers int) int64 {
		return exact.LikelihoodBytes(rows, parameters, workers) + int64(stepMatrices*8*p*p)
	}
	few := min(rows, max(96, 4*parameters))
	return Cost{
		Bytes:   max(descent(rows, workers), int64(min(workers, mostThreads))*descent(min(rows, threadRows), 1)),
		Seconds: linalg.Seconds(startEvaluations*evaluation(few) + finalEvaluations*evaluation(rows)),
	}
}

// largeFitCost is FitCost for an approximation.
func largeFitCost(spec Spec, data gp.Data) Cost {
	n, width := data.Len(), data.X.Width
	size, few := kernelSize(spec.Kernel, width), min(n, startRows)
	start := exactFitCost(spec, gp.Data{Inputs: data.Inputs, X: gp.NewRows(few, width), Y: data.Y[:few]})
	start.Bytes += 2*dataBytes(n, width) + peaksBytes(spec.Kernel, n)
	return start.Plus(large.LearnCost(size, n, width, spec.approximation())).Plus(large.SettleCost(size, n, width, spec.approximation()))
}

// AppendCost estimates the new memory and the time that appending so many rows takes.
func (m *Model) AppendCost(spec Spec, rows int) Cost {
	n, width, size := m.data.Len(), m.data.X.Width, m.kernel.Size()
	copied := Cost{Bytes: dataBytes(n+rows, width)}
	settle := large.SettleCost(size, n+rows, width, spec.approximation())
	switch {
	case m.fitted.Method == large.Vecchia:
		return copied.Plus(vecchia.ConditionCost(size, rows, n+rows, m.fitted.Neighbors))
	case m.fitted.Method == large.Inducing: // the rows may call for new points, which is seldom enough to leave out of the time
		grown := inducing.ConditionCost(size, rows, spec.pointLimit(n+rows))
		return copied.Plus(Cost{Bytes: max(settle.Bytes, grown.Bytes), Seconds: inducing.ConditionCost(size, rows, len(m.fitted.Inducing)).Seconds})
	case spec.outgrowsExact(n + rows):
		return copied.Plus(settle)
	}
	before, after := RestoreCost(m.fitted, n/linalg.Lanes*linalg.Lanes, width), RestoreCost(m.fitted, n+rows, width)
	if m.mayNeedJitter() {
		before.Bytes = 0
	}
	return Cost{Bytes: after.Bytes - before.Bytes + 2*pointBytes(n+rows, width), Seconds: after.Seconds - before.Seconds}
}

// mayNeedJitter reports whether the noise is so small that new rows could force a whole new factor.
func (m *Model) mayNeedJitter() bool {
	noise := m.fitted.NoiseVariance
	if m.fitted.PerRowNoise {
		noise = slices.Min(m.data.Noise)
	}
	return noise < 100*linalg.SafeRatio(m.data.Len())*m.kernel.Level()
}

// DiagnosticsCost estimates the work and memory of Diagnostics.
func (m *Model) DiagnosticsCost() Cost {
	n, width := m.data.Len(), m.data.X.Width
	leftOut := RestoreCost(m.fitted, n, width)
	if m.fitted.Method != exactMethod {
		once := m.posterior.Cost(min(n, gp.MaxLeftOutRows), gp.Want{Variance: true})
		leftOut = once.Plus(once).Plus(Cost{Bytes: dataBytes(gp.MaxLeftOutRows, width+8)})
	}
	return leftOut.Plus(m.posterior.Cost(relevanceRows*(width+1), gp.Want{}))
}
