package learn

import (
	"math"
	"slices"

	"gpserver/internal/model/kernel"
	"gpserver/internal/model/optimize"
)

// Revived returns a start for more rows than e has seen. A noise that has all but vanished, or a length scale so long
// that its input has no effect, has no slope to come back by. Both are moved to where the new rows can have their say.
func (e Estimate) Revived() Estimate {
	const leastNoise, leastEffect = -4, 1e-3 // a logarithm from the typical noise; the share of the noise that an input's spread explains
	l, x := e.Learner, slices.Clone(e.x)
	longest := max(math.Log(e.Kernel.Level()/(leastEffect*e.Noise))/2, 3)
	for i, v := range l.variables {
		if p := l.parameter(i); i == l.noise() {
			x[i] = v.clamp(max(x[i], v.typical+leastNoise))
		} else if p.Role == kernel.Lengthscale && p.HasUnit() {
			x[i] = v.clamp(min(x[i], v.centre+longest))
		}
	}
	return l.estimate(optimize.Result{X: x, Iterations: e.Iterations, Stop: e.Stop}, 0)
}
