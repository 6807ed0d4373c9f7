package learn

import (
	"math"
	"math/rand/v2"
	"slices"

	"gpserver/internal/model/kernel"
)

// shaped returns the start whose length scales are reach of the way from dense to typical, or beyond, with the noise moved by a logarithm.
func (l *Learner) shaped(x []float64, reach, noise float64) Estimate {
	return Estimate{Learner: l, x: l.vary(x, func(i int, p kernel.Parameter) float64 {
		switch v := l.variables[i]; {
		case i == l.noise():
			return v.typical + noise
		case p.Role != kernel.Lengthscale || !p.HasUnit():
			return x[i]
		case reach > 1:
			return v.typical + math.Log(reach)
		default:
			return v.dense + reach*(v.typical-v.dense)
		}
	})}
}

// guesses returns starts that are worth one evaluation each.
func (l *Learner) guesses(typical []float64, seed uint64) []Estimate {
	const count = 12
	rng := rand.New(rand.NewPCG(seed, 1))
	var guesses []Estimate
	for range count {
		guesses = append(guesses, Estimate{Learner: l, x: l.scatter(rng, typical)})
	}
	return guesses
}

// vary returns x with new values for the variables that have no written start.
func (l *Learner) vary(x []float64, value func(i int, p kernel.Parameter) float64) []float64 {
	x = slices.Clone(x)
	for i, v := range l.variables {
		if p := l.parameter(i); p.Number == 0 {
			x[i] = v.clamp(value(i, p))
		}
	}
	return x
}

// scatter gives each term a reach of its own, so that alike terms can take different roles, and each input its own weight.
func (l *Learner) scatter(rng *rand.Rand, x []float64) []float64 {
	term, reach := -1, rng.Float64()
	return l.vary(x, func(i int, p kernel.Parameter) float64 {
		v := l.variables[i]
		if p.Term != term {
			term, reach = p.Term, rng.Float64()
		}
		switch {
		case p.Role == kernel.Period:
			return x[i]
		case i == l.noise() || p.Role == kernel.Variance:
			return v.typical - 4*rng.Float64()
		case p.Role == kernel.Lengthscale && p.HasUnit():
			return v.dense + reach*(v.typical+1.5-v.dense) + rng.NormFloat64()
		default:
			return v.typical + rng.NormFloat64()/2
		}
	})
}

// periodStarts tries the periodogram's candidates for each period in turn, with the other terms smooth and
// the other periods on their input's strongest peaks.
func (l *Learner) periodStarts() []Estimate {
	typical := l.Start().x
	candidates, taken := map[int][]float64{}, map[int]int{}
	var periods []int
	base := l.vary(typical, func(i int, p kernel.Parameter) float64 {
		if p.Role == kernel.Lengthscale && p.HasUnit() {
			return typical[i] + 1.5
		} else if p.Role != kernel.Period {
			return typical[i]
		}
		input := p.Inputs[0]
		if candidates[input] == nil {
			candidates[input] = periodCandidates(l.Data, input, l.Axes[input])
		}
		periods = append(periods, i)
		taken[input]++
		return math.Log(candidates[input][(taken[input]-1)%len(candidates[input])])
	})
	var starts []Estimate
	for _, i := range periods {
		options := candidates[l.kernel.Learned()[i].Inputs[0]]
		if v := l.variables[i]; l.kernel.Learned()[i].High > 0 {
			options = append(slices.Clone(options), math.Exp((v.lower+v.upper)/2))
		}
		for _, period := range options[:min(len(options), 1+24/len(periods))] {
			x := slices.Clone(base)
			x[i] = l.variables[i].clamp(math.Log(period))
			starts = append(starts, Estimate{Learner: l, x: x}, l.sharpened(x, l.parameter(i).Term))
		}
	}
	return starts
}

// SharpSeason is a length scale at which a periodic term can follow about a dozen harmonics.
const SharpSeason = 0.2

// sharpened returns x with one periodic term made sharp.
func (l *Learner) sharpened(x []float64, term int) Estimate {
	return Estimate{Learner: l, x: l.vary(x, func(i int, p kernel.Parameter) float64 {
		if p.Term == term && p.Role == kernel.Lengthscale {
			return math.Log(SharpSeason)
		}
		return x[i]
	})}
}

// finer returns a start with less noise and shorter length scales than an optimum, and no input left idle. What a subset must call noise, all the
// rows can sometimes explain as a fine effect of inputs that seemed not to matter. No subset leads to that optimum.
func (l *Learner) finer(e Estimate) Estimate {
	return Estimate{Learner: l, x: l.vary(e.x, func(i int, p kernel.Parameter) float64 {
		switch {
		case i == l.noise():
			return e.x[i] - 2
		case p.Role == kernel.Lengthscale && p.HasUnit():
			return min(e.x[i]-math.Ln2, l.variables[i].centre)
		default:
			return e.x[i]
		}
	})}
}
