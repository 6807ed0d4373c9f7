package kernel

import (
	"math"
	"slices"

	"gpserver/internal/model/gp"
)

// withoutSpareVariances holds at 1 each variance that another factor of a product makes redundant.
func withoutSpareVariances(e Expr) Expr {
	e.Parts = slices.Clone(e.Parts)
	for i, part := range e.Parts {
		e.Parts[i] = withoutSpareVariances(part)
	}
	if e.Op != Product {
		return e
	}
	// A factor whose variance was given a start or bounds is the one meant to be learned.
	scaled := slices.ContainsFunc(e.Parts, func(part Expr) bool { return part.scales(true) && !part.scales(false) })
	for i, part := range e.Parts {
		if part.scales(false) {
			if scaled {
				e.Parts[i] = part.pinned()
			}
			scaled = true
		}
	}
	return e
}

// scales reports whether learning can multiply all of e by any number, counting variances with a start or bounds or not.
func (e Expr) scales(guided bool) bool {
	switch e.Op {
	case Sum:
		return !slices.ContainsFunc(e.Parts, func(part Expr) bool { return !part.scales(guided) })
	case Product:
		return slices.ContainsFunc(e.Parts, func(part Expr) bool { return part.scales(guided) })
	default:
		setting, given := e.Term.Setting(Variance)
		return !given || guided && !setting.Values[0].Fixed
	}
}

// pinned holds at 1 the first of the variances that scale e.
func (e Expr) pinned() Expr {
	if e.Op == Single {
		e.Term.Settings = append(slices.Clone(e.Term.Settings), Setting{Role: Variance, Values: []Value{{Fixed: true, Number: 1}}})
		return e
	}
	e.Parts = slices.Clone(e.Parts)
	i := slices.IndexFunc(e.Parts, func(part Expr) bool { return part.scales(false) })
	e.Parts[i] = e.Parts[i].pinned()
	return e
}

// spread returns the average of k(x, x)/variance over the rows of x, or 1 where that is 0.
func spread(t *term, x gp.Rows) float64 {
	sum := 0.0
	for i, place := range t.place {
		for row := range x.Len() {
			gap := x.Row(row)[t.inputs[i]] - place.value
			if place.role == Offset {
				gap *= gap
			}
			sum += math.Abs(gap)
		}
	}
	if sum == 0 {
		return 1
	}
	return sum / float64(x.Len())
}

// Level returns the typical prior variance of the function over the data.
func (k *Kernel) Level() float64 { return k.level(k.root) }

func (k *Kernel) level(n *node) float64 {
	if n.op == Single {
		return k.terms[n.term].variance.value * k.terms[n.term].spread
	}
	level := k.level(n.parts[0])
	for _, part := range n.parts[1:] {
		if n.op == Sum {
			level += k.level(part)
		} else {
			level *= k.level(part)
		}
	}
	return level
}

// Shares returns the derivative of log Level by the logarithm of each learned parameter.
// For a variance, that is the share of the level that it scales.
func (k *Kernel) Shares() []float64 {
	shares := make([]float64, len(k.learned))
	var divide func(n *node, share float64)
	divide = func(n *node, share float64) {
		if n.op == Single && k.terms[n.term].variance.learned >= 0 {
			shares[k.terms[n.term].variance.learned] = share
		}
		for _, part := range n.parts {
			if n.op == Sum {
				divide(part, share*k.level(part)/k.level(n))
			} else {
				divide(part, share)
			}
		}
	}
	divide(k.root, 1)
	return shares
}

// Scalers lists learned variances that, multiplied together by a number, multiply the kernel by it. It is nil if there are none.
func (k *Kernel) Scalers() []int { return k.scalers(k.root) }

func (k *Kernel) scalers(n *node) []int {
	if n.op == Single && k.terms[n.term].variance.learned >= 0 {
		return []int{k.terms[n.term].variance.learned}
	}
	var all []int
	for _, part := range n.parts {
		found := k.scalers(part)
		if decisive := (n.op == Product) == (found != nil); decisive {
			return found
		}
		all = append(all, found...)
	}
	return all
}

// Balanced returns the kernel with its learned variances set so that its Level is near level and summands share equally.
func (k *Kernel) Balanced(level float64) *Kernel {
	balanced := k.With(k.Values())
	balanced.balance(k.root, level)
	return balanced
}

func (k *Kernel) balance(n *node, level float64) {
	switch n.op {
	case Single:
		if t := &k.terms[n.term]; t.variance.learned >= 0 {
			t.variance.value = level / t.spread
		}
	case Sum:
		for _, part := range n.parts {
			k.balance(part, level/float64(len(n.parts)))
		}
	case Product:
		for _, part := range n.parts {
			k.balance(part, k.heldLevel(part))
		}
		if i := slices.IndexFunc(n.parts, func(part *node) bool { return k.scalers(part) != nil }); i >= 0 {
			k.balance(n.parts[i], k.level(n.parts[i])*level/k.level(n))
		}
	}
}

// heldLevel returns the level that a factor has when its other summands match one that cannot be scaled.
func (k *Kernel) heldLevel(n *node) float64 {
	for _, part := range n.parts {
		if k.scalers(part) == nil {
			return k.level(part) * float64(len(n.parts))
		}
	}
	return 1
}
