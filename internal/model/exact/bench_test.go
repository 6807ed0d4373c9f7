package exact

import (
	"fmt"
	"testing"

	"gpserver/internal/model/gp"
)

// BenchmarkPredict shows what a batch of concurrent requests costs.
func BenchmarkPredict(b *testing.B) {
	for _, n := range []int{200, 2000} {
		data := testData(n)
		p, err := Condition(b.Context(), testKernel(b, data), data, gp.Assumptions{Noise: testNoise})
		check(b, err)
		for _, rows := range []int{1, 2, 4, 8, 16, 24} {
			b.Run(fmt.Sprintf("n=%d/rows=%d", n, rows), func(b *testing.B) {
				for b.Loop() {
					predicted(b, p, data.X.Slice(0, rows), gp.Want{Variance: true})
				}
			})
		}
	}
}

// BenchmarkEvaluation is one NLML with its derivatives, the unit of a fit's cost.
func BenchmarkEvaluation(b *testing.B) {
	for _, n := range []int{300, 2000, 8192} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			data := testData(n)
			k, likelihood := testKernel(b, data), NewLikelihood(data, nil)
			for b.Loop() {
				_, err := likelihood.Evaluate(b.Context(), k, testNoise)
				check(b, err)
				_, err = likelihood.Differentiate(b.Context())
				check(b, err)
			}
		})
	}
}
