package plot

import (
	"math"
	"slices"
)

// farthest bounds what an axis shows, so that no difference of two values overflows.
const farthest = 1e306

// span is a closed interval.
type span struct{ low, high float64 }

var (
	unit    = span{0, 1}
	nothing = span{math.Inf(1), math.Inf(-1)}
)

func spanOf(values []float64) span { return nothing.with(values...) }

func (s span) with(values ...float64) span {
	if len(values) == 0 {
		return s
	}
	return s.join(span{slices.Min(values), slices.Max(values)})
}

func (s span) join(other span) span { return span{min(s.low, other.low), max(s.high, other.high)} }

func (s span) length() float64 { return s.high - s.low }

func (s span) contains(v float64) bool { return s.low <= v && v <= s.high }

func (s span) clamp(v float64) float64 { return min(max(v, s.low), s.high) }

// at returns the value that lies a share of the way from low to high. share is its inverse.
func (s span) at(share float64) float64 { return s.low + share*s.length() }

func (s span) share(v float64) float64 { return (v - s.low) / s.length() }

// isPoint reports whether the ends differ by no more than rounding does.
func (s span) isPoint() bool {
	return !(s.length() > max(1e-12*max(math.Abs(s.low), math.Abs(s.high)), 1/farthest))
}

// padded returns a span that an axis can show: longer by a share at each end, finite, and not a point.
func (s span) padded(share float64) span {
	if s.low > s.high {
		return unit
	}
	limits := span{-farthest, farthest}
	s = span{limits.clamp(s.low), limits.clamp(s.high)}
	room := share * s.length()
	if s.isPoint() {
		if room = math.Abs(s.low) / 10; room < 1/farthest {
			room = 1
		}
	}
	return span{s.low - room, s.high + room}
}
