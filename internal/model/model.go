// Package model is a GP model from end to end: Fit turns a Spec and data into an immutable Model, which
// predicts, samples and diagnoses in the user's units. Errors that are the caller's doing are of type *gp.Error.
package model

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/stat"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Model is a fitted GP. It is immutable and safe for concurrent use.
type Model struct {
	fitted    Fitted
	data      gp.Data
	kernel    *kernel.Kernel
	posterior gp.Posterior // of the transformed y

	hyperparameters int // how many Fit learned
}

// Restore rebuilds a model from the outcome of its fit and its data, with no optimisation.
func Restore(ctx context.Context, fitted Fitted, data gp.Data) (*Model, error) {
	return build(ctx, fitted, data, (*Model).recall)
}

func build(ctx context.Context, fitted Fitted, data gp.Data, condition func(*Model, context.Context) (gp.Posterior, error)) (*Model, error) {
	k, _, err := bindKernel(fitted.Kernel, data.Inputs, data.X)
	if err != nil {
		return nil, err
	}
	m := &Model{fitted: fitted, data: data, kernel: k}
	return m.with(condition(m, ctx))
}

// with completes a new model, given the outcome of conditioning.
func (m *Model) with(posterior gp.Posterior, err error) (*Model, error) {
	if err != nil && !errors.Is(err, linalg.ErrNotPositive) {
		return nil, err
	}
	if err != nil || !finite([]float64{posterior.Summary().NLML}) {
		return nil, invalid("/kernel", "singular_covariance",
			"the covariance of the training rows overflows or cannot be factorised; check that the kernel's fixed values suit the units of the data, or allow more noise")
	}
	summary := posterior.Summary()
	m.posterior, m.fitted.PriorMean, m.fitted.Report.Jitter = posterior, summary.Mean, summary.Jitter
	m.fitted.Report.NLML = summary.NLML + jacobian(transformed(m.data, m.fitted.Transform).Y, m.fitted.Transform)
	m.fitted.MeanVariance = summary.MeanVariance
	if m.fitted.PerRowNoise {
		m.fitted.NoiseVariance = stat.Mean(m.data.Noise, nil)
	}
	return m, nil
}

func finite(lists ...[]float64) bool {
	for _, values := range lists {
		for _, v := range values {
			if !(math.Abs(v) <= math.MaxFloat64) {
				return false
			}
		}
	}
	return true
}

// Fitted returns the outcome of the fit.
func (m *Model) Fitted() Fitted { return m.fitted }

// Data returns the training data.
func (m *Model) Data() gp.Data { return m.data }

// Bytes returns the memory that the model holds, its data included.
func (m *Model) Bytes() int64 {
	const stringHeader = 16
	bytes := m.data.Bytes() + 8*int64(m.data.Len()) + m.posterior.Bytes()
	for _, input := range m.data.Inputs {
		for _, level := range input.Levels {
			bytes += stringHeader + int64(len(level))
		}
	}
	return bytes
}

// Terms lists the kernel's terms from left to right, each as its kind, its parameters, and its inputs if they were chosen.
func (f Fitted) Terms() []map[string]any {
	terms := []map[string]any{}
	expr, err := kernel.Parse(f.Kernel)
	if err != nil {
		return terms
	}
	for _, term := range expr.Terms() {
		fields := map[string]any{"kind": term.Kind}
		if term.On != nil {
			fields["on"] = term.On
		}
		for _, setting := range term.Settings {
			numbers := make([]float64, len(setting.Values))
			for i, value := range setting.Values {
				numbers[i] = value.Number
			}
			if fields[string(setting.Role)] = numbers; !setting.List {
				fields[string(setting.Role)] = numbers[0]
			}
		}
		terms = append(terms, fields)
	}
	return terms
}
