package kernel

import "slices"

// white is parsed as a term, but it is noise, and SplitNoise removes it before a kernel is bound.
const white = "white"

// family describes a kind of term.
type family struct {
	roles []Role // besides the variance, which all have
	reads reads
	shape shape
}

// reads says which inputs a family can use.
type reads int

const (
	noInputs reads = iota
	allInputs
	orderedInputs // numbers and times
	oneOrderedInput
)

// shape is the mathematics of a family.
type shape interface {
	// features returns how many numbers describe a point to the term.
	features(t *term) int
	// place writes the features of the rows in a panel of raw inputs.
	place(t *term, features, inputs []float64)
	// values sets b.value, and whatever derivatives and slopes go on to need.
	values(t *term, b *block)
	// derivatives emits b.outer times the derivative by the logarithm of each learned parameter but the variance.
	derivatives(t *term, b *block, emit Emit)
	// slopes emits b.outer times the derivative by each input of the column's point.
	slopes(t *term, b *block, emit Emit)
}

var families = map[string]family{
	"rbf":      {[]Role{Lengthscale}, allInputs, stationary{1, gaussian}},
	"matern12": {[]Role{Lengthscale}, allInputs, stationary{1, matern12}},
	"matern32": {[]Role{Lengthscale}, allInputs, stationary{3, matern32}},
	"matern52": {[]Role{Lengthscale}, allInputs, stationary{5, matern52}},
	"rq":       {[]Role{Lengthscale, Alpha}, allInputs, stationary{1, rationalQuadratic}},
	"periodic": {[]Role{Period, Lengthscale}, orderedInputs, periodic{}},
	"linear":   {[]Role{Offset}, orderedInputs, linear{}},
	"wiener":   {[]Role{Origin}, oneOrderedInput, wiener{}},
	"constant": {nil, noInputs, constant{}},
	white:      {},
}

// arguments lists what may be written in a term's brackets.
func (f family) arguments() []string {
	names := []string{string(Variance)}
	for _, role := range f.roles {
		names = append(names, string(role))
	}
	if slices.Contains(f.roles, Lengthscale) {
		names = append(names, "isotropic")
	}
	if f.reads != noInputs {
		names = append(names, "on")
	}
	return names
}
