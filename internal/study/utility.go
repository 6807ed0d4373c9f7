package study

import "math"

// utility is the logarithm of what a point is worth, given the mean and standard deviation of
// a latent function there, with its derivatives by both. The worth itself would underflow.
type utility func(mean, sd float64) (value, byMean, bySD float64)

// logDensity returns log φ(z).
func logDensity(z float64) float64 { return -z*z/2 - math.Log(2*math.Pi)/2 }

// farTail is the z under which Φ(z) nears underflow, and an asymptotic series is exact to rounding.
const farTail = -30

// tail returns 1 + z·Φ(z)/φ(z) for z under farTail, as 1/z² − 3/z⁴ + 15/z⁶ − ….
func tail(z float64) float64 {
	u := 1 / (z * z)
	return u * (1 - 3*u*(1-5*u*(1-7*u*(1-9*u*(1-11*u)))))
}

// logProbability returns log Φ(z), and the logarithm of the Mills ratio Φ(z)/φ(z).
func logProbability(z float64) (value, ratio float64) {
	if z < farTail {
		ratio = math.Log((tail(z) - 1) / z)
		return ratio + logDensity(z), ratio
	}
	value = math.Log(math.Erfc(-z/math.Sqrt2) / 2)
	return value, value - logDensity(z)
}

// improvement is the expected gain on best, sd·(φ(z) + z·Φ(z)) with z = sign·(mean − best)/sd.
func improvement(best, sign float64) utility {
	return func(mean, sd float64) (value, byMean, bySD float64) {
		z := sign * (mean - best) / sd
		if z < farTail {
			t := tail(z)
			return math.Log(sd) + math.Log(t) + logDensity(z), sign * (t - 1) / (z * t * sd), 1 / (t * sd)
		}
		density, probability := math.Exp(logDensity(z)), math.Erfc(-z/math.Sqrt2)/2
		h := density + z*probability
		return math.Log(sd) + math.Log(h), sign * probability / (h * sd), density / (h * sd)
	}
}

// logNormalImprovement is the expected gain of exp(g + shift) on exp(best + shift) for the latent g.
// With the Mills ratio R it is exp(best + shift)·φ(z)·|R(z + sign·sd) − R(z)|.
func logNormalImprovement(best, sign, shift float64) utility {
	return func(mean, sd float64) (value, byMean, bySD float64) {
		gain := sign * (mean - best)
		z := gain / sd
		probability, ratio := logProbability(z)
		moved, movedRatio := logProbability(z + sign*sd)
		change := movedRatio - ratio
		if z > 0 { // the squares in the ratios would cancel
			change = moved - probability + sign*gain + sd*sd/2
		}
		if math.Abs(change) < 1e-7 { // exp is straight over so short a reach
			value, byMean, bySD = improvement(best, sign)(mean, sd)
			return value + best + shift, byMean, bySD
		}
		difference := max(change, 0) + math.Log(-math.Expm1(-math.Abs(change))) // log|exp(change) − 1|
		byGain := math.Exp(change - difference)
		return best + shift + probability + difference, sign * byGain, math.Exp(-ratio-difference) + sign*sd*byGain
	}
}

// variance is that of the latent function.
func variance(_, sd float64) (value, byMean, bySD float64) { return 2 * math.Log(sd), 0, 2 / sd }

// logNormalVariance is the variance of exp(g + shift) for the latent g.
func logNormalVariance(shift float64) utility {
	return func(mean, sd float64) (value, byMean, bySD float64) {
		share := -math.Expm1(-sd * sd)
		return 2*(mean+shift+sd*sd) + math.Log(share), 2, 2*sd + 2*sd/share
	}
}
