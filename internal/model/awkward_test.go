package model

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/model/gp"
)

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// awkwardColumn returns values in odd units that may be constant, tied, clustered or heavy-tailed.
func awkwardColumn(rng *rand.Rand, n int) []float64 {
	unit, offset := pick(rng, 1, 1, 1e-30, 1e30, 1e-6), pick(rng, 0, 0, 1, 1e9, 1e15)
	shape := pick(rng,
		func(int) float64 { return rng.NormFloat64() },
		func(int) float64 { return 1 },
		func(int) float64 { return float64(rng.IntN(2)) },
		func(int) float64 { return math.Exp(8 * rng.NormFloat64()) },
		func(i int) float64 { return float64(i) },
		func(i int) float64 { return float64(i % 4) },
		func(i int) float64 { return float64(i%3) + 1e-11*rng.Float64() },
	)
	return each(n, func(i int) float64 { return unit * (offset + shape(i)) })
}

func awkwardRequest(rng *rand.Rand) (Spec, gp.Data) {
	n := pick(rng, 1, 2, 3, 5, 13, 24, 40, 70)
	columns := make([][]float64, pick(rng, 1, 1, 2, 3))
	for i := range columns {
		columns[i] = awkwardColumn(rng, n)
	}
	data := table(awkwardColumn(rng, n), columns...)
	data.Inputs[0].Type = pick(rng, gp.Number, gp.Time)
	if last := len(columns) - 1; rng.IntN(4) == 0 {
		data.Inputs[last].Type, data.Inputs[last].Levels = gp.Category, []string{"a", "b", "c"}
		for i := range n {
			data.X.Row(i)[last] = float64(rng.IntN(3))
		}
	}
	spec := Spec{
		Kernel: pick(rng, "", "", "", "rbf", "rq(isotropic)", "periodic", "linear", "wiener(on=x1)", "constant", "matern12 + linear + white",
			"periodic * (rbf + linear)", "matern32(lengthscale=1e-9..1e9, variance~1e200)", "rbf(variance=1, lengthscale=1)"),
		NoiseVariance: pick(rng, nil, nil, nil, new(0.0), new(1.0)),
		PriorMean:     pick(rng, nil, nil, new(0.0)),
		Hyperprior:    pick(rng, "", none, weak),
		Transform:     pick(rng, "", "", "", logTransform),
	}
	if spec.NoiseVariance == nil && rng.IntN(6) == 0 {
		data.Noise = each(n, func(int) float64 { return pick(rng, 0, 1e-3, 1e3) })
	}
	spec.Method = pick(rng, "", "", "", "inducing", "vecchia")
	return spec, data
}

// Whatever is asked, the answer is finite or a refusal; and default settings are never refused.
func TestAwkwardRequestsNeverBreakAModel(t *testing.T) {
	for seed := range uint64(400) {
		spec, data := awkwardRequest(rand.New(rand.NewPCG(seed, 8)))
		sound := func(what string, result any, err error) bool {
			_, refused := errors.AsType[*gp.Error](err)
			if _, unwritable := json.Marshal(result); err != nil && !refused || err == nil && unwritable != nil {
				t.Errorf("seed %d, %s: %v, %v", seed, what, err, unwritable)
			}
			return err == nil
		}
		m, err := Fit(t.Context(), spec, data, nil)
		if err != nil {
			if sound("fit", nil, err); spec.Kernel == "" && Check(spec, data) == nil {
				t.Errorf("seed %d: the default kernel is refused: %v", seed, err)
			}
			continue
		}
		sound("fit", m.fitted, nil)
		out, err := m.Predict(t.Context(), Query{X: data.X, Outputs: Outputs})
		if sound("predict", out, err) && floats.Min(out.VarF) < 0 {
			t.Errorf("seed %d: a negative variance", seed)
		}
		if err != nil && spec.Kernel == "" && spec.Transform == "" {
			t.Errorf("seed %d: a default model cannot predict its own rows: %v", seed, err)
		}
		samples, err := m.Sample(t.Context(), Draw{X: data.X, Count: 2})
		sound("sample", samples, err)
		diagnostics, err := m.Diagnostics(t.Context(), 0)
		sound("diagnostics", diagnostics, err)
		if longer, err := m.Append(t.Context(), spec, data); sound("append", nil, err) {
			_, err := Restore(t.Context(), longer.fitted, longer.data)
			sound("append", longer.fitted, nil)
			if err != nil {
				t.Errorf("seed %d: an appended model cannot be restored: %v", seed, err)
			}
		}
	}
}
