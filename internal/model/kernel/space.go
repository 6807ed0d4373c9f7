package kernel

import (
	"cmp"
	"math"
	"slices"
)

// Space lays rows out so that the nearest are the most alike, as one part of a kernel sees them. Categories come last.
type Space []Coordinate

// Coordinate is one direction of a Space.
type Coordinate struct {
	Category bool    // any two levels are Rate apart
	Rate     float64 // the distance for a unit of the input, or the radius of a cycle

	input                 int
	centre, period, phase float64
}

// Of returns the coordinate of a row. That of a category is its code.
func (c *Coordinate) Of(row []float64) float64 {
	switch x := row[c.input] - c.centre; {
	case c.Category:
		return x
	case c.period > 0:
		return c.Rate * math.Cos(2*math.Pi*(x/c.period-c.phase))
	default:
		return c.Rate * x
	}
}

const (
	// mostSpaces is the most that Spaces returns.
	mostSpaces = 6
	// crowded is the number of coordinates past which further spaces cost more memory than they are worth.
	crowded = 40
)

// Spaces returns a space in which near rows are alike to the whole kernel and then, if it multiplies out
// to a sum, one for each of the first few summands that sees them otherwise. Rows a season apart are near in a season's space.
func (k *Kernel) Spaces() []Space {
	var whole Space
	for i := range k.terms {
		whole = whole.times(k.terms[i].space())
	}
	spaces := []Space{whole}
	for _, part := range k.spaces(k.root) {
		if len(part) > 0 && len(whole) <= crowded && len(spaces) < mostSpaces && !slices.ContainsFunc(spaces, part.resembles) {
			spaces = append(spaces, part)
		}
	}
	return spaces
}

// IsSeries reports whether the space has no more than one input besides categories.
func (s Space) IsSeries() bool {
	return !slices.ContainsFunc(s, func(c Coordinate) bool { return !c.Category && c.input != s[0].input })
}

// resembles reports whether a space is another but for its scale, near enough to give the same neighbours.
func (s Space) resembles(other Space) bool {
	least, most := math.Inf(1), 0.0
	return slices.EqualFunc(s, other, func(a, b Coordinate) bool {
		least, most = min(least, a.Rate/b.Rate), max(most, a.Rate/b.Rate)
		return a.sameWay(b) && most < 1.5*least
	})
}

func (c *Coordinate) sameWay(other Coordinate) bool {
	other.Rate = c.Rate
	return other == *c
}

// SpaceBounds returns about how many Spaces a kernel of this size has at most, and how many coordinates in all.
func (s Size) SpaceBounds() (spaces, coordinates int) {
	if s.Terms == 1 {
		return 1, s.Features
	}
	return min(s.Terms+1, mostSpaces), s.Features + min(s.Features, 2*crowded)
}

func (k *Kernel) spaces(n *node) []Space {
	if n.op == Single {
		return []Space{Space{}.times(k.terms[n.term].space())}
	}
	all := k.spaces(n.parts[0])
	for _, part := range n.parts[1:] {
		others := k.spaces(part)
		if n.op == Sum {
			all = append(all, others...)
			continue
		}
		var products []Space
		for _, left := range all[:min(len(all), mostSpaces)] {
			for _, right := range others {
				products = append(products, left.times(right))
			}
		}
		all = products
	}
	return all
}

// times returns the space whose squared distances are the sum of those of two.
func (s Space) times(other Space) Space {
	s = slices.Clone(s)
	for _, c := range other {
		i := slices.IndexFunc(s, c.sameWay)
		if i < 0 {
			s = append(s, c)
		} else {
			s[i].Rate = math.Hypot(s[i].Rate, c.Rate)
		}
	}
	last := map[bool]int{true: 1}
	slices.SortStableFunc(s, func(a, b Coordinate) int { return cmp.Compare(last[a.Category], last[b.Category]) })
	return s
}

func (t *term) space() (space Space) {
	const (
		drift = 0.01 // the distance of a whole cycle, which puts recent seasons before old ones
		faint = 1e-6 // a walk has no length scale, so it only orders rows that are otherwise equally near
	)
	for i, input := range t.inputs {
		along := func(rate, period, phase float64) {
			space = append(space, Coordinate{Category: t.category[i], Rate: rate, input: input, centre: t.centre[input], period: period, phase: phase})
		}
		switch t.shape.(type) {
		case stationary:
			along(1/t.lengthscales[i].value, 0, 0)
		case periodic:
			radius, period := 1/t.lengthscales[i].value, t.periods[i].value
			along(radius, period, 0)
			along(radius, period, 0.25)
			along(drift*radius/period, 0, 0)
		case wiener:
			along(faint, 0, 0)
		}
	}
	return space
}
