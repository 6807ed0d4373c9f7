package model

import (
	"context"
	"sync"
	"time"

	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/large"
	"gpserver/internal/model/learn"
)

// rowsPerHyperparameter is how many rows make the weak prior needless.
const rowsPerHyperparameter = 10

// Fit learns the hyperparameters and conditions on data. progress may be nil; its calls do not overlap.
func Fit(ctx context.Context, spec Spec, data gp.Data, progress func(Progress)) (*Model, error) {
	r, err := newRequest(spec, data)
	if err != nil {
		return nil, err
	}
	watcher := &watcher{report: progress, start: time.Now()}
	chosen, err := r.learn(ctx, watcher)
	if err != nil {
		return nil, err
	}
	fitted := Fitted{
		Kernel: chosen.Kernel.String(), NoiseVariance: chosen.Noise, PerRowNoise: data.Noise != nil,
		MeanLearned: r.PriorMean == nil, Transform: chosen.transform,
		Report: Report{Hyperprior: none, Iterations: chosen.Iterations, Evaluations: watcher.Evaluations, Stop: string(chosen.Stop)},
	}
	if r.PriorMean != nil {
		fitted.PriorMean = *r.PriorMean
	}
	if chosen.Learner.HasPrior() {
		fitted.Report.Hyperprior = weak
	}
	m, err := build(ctx, fitted.by(chosen.approximation), data, (*Model).condition)
	if err != nil {
		return nil, err
	}
	m.fitted.Warnings = r.warnings(chosen, m.fitted)
	m.fitted.Report.Seconds = time.Since(watcher.start).Seconds()
	m.hyperparameters = chosen.Learner.Count()
	return m, nil
}

// choice is the outcome of learning.
type choice struct {
	learn.Estimate
	approximation large.Approximation
	transform     string
}

func (r *request) learn(ctx context.Context, watcher *watcher) (choice, error) {
	if !r.isExact(r.data.Len()) {
		return r.learnLarge(ctx, watcher)
	}
	if r.kernel == nil {
		return r.learnAuto(ctx, watcher)
	}
	estimate, err := learn.New(r.task(r.givenTransform(), watcher), r.kernel).Search(ctx)
	return choice{Estimate: estimate, transform: r.givenTransform()}, err
}

// task returns the problem of learning on the given scale of y.
func (r *request) task(transform string, watcher *watcher) learn.Task {
	data := transformed(r.data, transform)
	if r.Hyperprior != none && !r.noise.Fixed || r.noise == (kernel.Value{Fixed: true}) && data.Noise == nil {
		data = withoutCopies(data)
	}
	rows, offset := data.Len(), jacobian(data.Y, transform)
	return learn.Task{
		Data: data, Axes: learn.Axes(data), Noise: r.noise, Mean: r.PriorMean,
		Weak: func(count int) bool {
			return r.Hyperprior == weak || r.Hyperprior == automatic && rows < rowsPerHyperparameter*count
		},
		Watch: func(evaluated int, nlml float64) { watcher.see(nlml+offset, evaluated == rows) },
	}
}

// watcher counts evaluations and reports progress.
type watcher struct {
	Progress
	mu     sync.Mutex
	report func(Progress)
	start  time.Time
}

func (w *watcher) see(nlml float64, onAllRows bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.Evaluations++
	if onAllRows && (w.NLML == nil || nlml < *w.NLML) {
		w.NLML = &nlml
	}
	if w.report != nil {
		w.Seconds = time.Since(w.start).Seconds()
		w.report(w.Progress)
	}
}
