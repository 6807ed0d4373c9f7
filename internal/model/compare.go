package model

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gpserver/internal/model/gp"
)

// CompareCost checks a comparison, and estimates its peak memory and its time.
func CompareCost(spec Spec, data gp.Data, kernels []string) (Cost, error) {
	if len(kernels) == 0 {
		return Cost{}, invalid("/kernels", "no_kernels", `kernels is empty; list some, as in ["rbf", "matern32"]`)
	}
	if len(kernels) > gp.MaxCompared {
		return Cost{}, gp.Errorf(gp.TooLarge, "too_many_kernels", "%d kernels can be compared at once, not %d; split the list", gp.MaxCompared, len(kernels)).At("/kernels")
	}
	var total Cost
	for i := range kernels {
		spec.Kernel = kernels[i]
		if err := Check(spec, data); err != nil {
			return Cost{}, atKernel(i, err)
		}
		cost := FitCost(spec, data)
		if spec.isExact(data.Len()) { // leaving out takes another half a matrix
			cost.Bytes += RestoreCost(Fitted{Method: exactMethod}, data.Len(), data.X.Width).Bytes
		}
		total.Bytes, total.Seconds = max(total.Bytes, cost.Bytes), total.Seconds+cost.Seconds
	}
	return total, nil
}

// Compare fits each kernel with the other settings of spec. The BIC is 2·NLML + log(rows) for each learned parameter.
func Compare(ctx context.Context, spec Spec, data gp.Data, kernels []string) ([]Candidate, error) {
	if _, err := CompareCost(spec, data, kernels); err != nil {
		return nil, err
	}
	candidates := make([]Candidate, len(kernels))
	for i := range kernels {
		spec.Kernel = kernels[i]
		m, err := Fit(ctx, spec, data, nil)
		if err != nil {
			return nil, atKernel(i, err)
		}
		d, err := m.leaveOneOut(ctx, 0)
		if err != nil {
			return nil, err
		}
		learned, nlml := float64(m.hyperparameters), m.fitted.Report.NLML
		if m.fitted.MeanLearned {
			learned++
		}
		candidates[i] = Candidate{Kernel: m.fitted.Kernel, NLML: nlml, BIC: 2*nlml + learned*math.Log(float64(data.Len())), LOONLPD: d.NLPD}
	}
	return candidates, nil
}

// atKernel points an error at an entry of the list.
func atKernel(i int, err error) error {
	if problem, ok := errors.AsType[*gp.Error](err); ok {
		return problem.At(fmt.Sprint("/kernels/", i))
	}
	return err
}
