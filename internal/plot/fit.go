package plot

import (
	"cmp"
	"slices"

	"gpserver/internal/model/gp"
)

// Posterior is what the pictures ask of a model. Values are in the units of y.
type Posterior interface {
	Bands(x gp.Rows) (Bands, error)
	// Medians stand in for the mean wherever no band is needed, because they need no variance.
	Medians(x gp.Rows) ([]float64, error)
	Samples(x gp.Rows) (gp.Rows, error)
	Components(x gp.Rows) ([]Component, error)
}

// Bands holds the mean at some rows, and the low and high ends of the intervals of f* and y*.
type Bands struct {
	Mean []float64
	F, Y gp.Rows
}

// Component is the share of one summand of the kernel in the latent function.
type Component struct {
	Kernel     string
	Mean, VarF []float64
}

// Fit is a model to draw.
type Fit struct {
	Posterior
	Data  gp.Data
	Log   bool    // the GP models log y
	Level float64 // of the bands
	Rows  int     // how many predictions a picture may ask for, and still be quick
}

// The kinds of picture that Fit.Figure draws.
const (
	Curve  = "curve"
	Map    = "map"
	Slices = "slices"
)

// View chooses what to show of a Fit. Its maps are keyed by an input's index, and its zero values are the defaults.
type View struct {
	Kind           string
	Inputs         []int           // on the axes
	From, To       map[int]float64 // the ends of those axes
	At             map[int]float64 // where other inputs are held
	WithSamples    bool
	WithComponents bool
	Width          int
}

// Figure computes a picture of the fit.
func (f Fit) Figure(v View) (*Figure, error) {
	v, err := v.Resolve(f.Data.Inputs)
	if err != nil {
		return nil, err
	}
	s := newScene(f, v)
	switch v.Kind {
	case Curve:
		return s.curve()
	case Map:
		return s.surface()
	default:
		return s.slices()
	}
}

// Resolve fills in the kind and the inputs, and checks that they suit the rest of the view.
func (v View) Resolve(inputs []gp.Input) (View, error) {
	var free, ordered []int
	for j, input := range inputs {
		if _, held := v.At[j]; held && slices.Contains(v.Inputs, j) {
			return v, invalid("/at", "%s is on an axis, so at cannot hold it", gp.Quote(input.Name))
		} else if !held {
			if free = append(free, j); input.Type != gp.Category {
				ordered = append(ordered, j)
			}
		}
	}
	if len(free) == 0 {
		return v, invalid("/at", "at holds every input; leave one to draw")
	}
	if v.Kind == "" {
		v.Kind = v.defaultKind(inputs, free, ordered)
	}
	if v.Inputs == nil {
		v.Inputs = v.defaultInputs(inputs, free, ordered)
	}
	return v, v.check(inputs)
}

// defaultKind draws a map of two numbers, but not of a time, whose seasons and forecast a map would hide.
func (v View) defaultKind(inputs []gp.Input, free, ordered []int) string {
	if v.Inputs != nil {
		free, ordered = v.Inputs, v.Inputs
	}
	switch {
	case len(free) == 1 || len(ordered) == 1 || v.Inputs == nil && (v.WithSamples || v.WithComponents):
		return Curve
	case len(ordered) == 2 && inputs[ordered[0]].Type == gp.Number && inputs[ordered[1]].Type == gp.Number:
		return Map
	default:
		return Slices
	}
}

func (v View) defaultInputs(inputs []gp.Input, free, ordered []int) []int {
	switch v.Kind {
	case Map:
		return ordered[:min(len(ordered), 2)]
	case Curve:
		rank := map[gp.Type]int{gp.Time: 0, gp.Number: 1, gp.Category: 2}
		return []int{slices.MinFunc(free, func(a, b int) int { return cmp.Compare(rank[inputs[a].Type], rank[inputs[b].Type]) })}
	default:
		return free
	}
}

func (v View) check(inputs []gp.Input) error {
	hasCategory := slices.ContainsFunc(v.Inputs, func(j int) bool { return inputs[j].Type == gp.Category })
	switch {
	case v.Kind == Curve && len(v.Inputs) != 1:
		return invalid("/inputs", "a curve runs along one input; name one, or use kind=slices")
	case v.Kind == Map && (len(v.Inputs) != 2 || hasCategory):
		return invalid("/inputs", "a map needs two inputs that are numbers or times; use kind=curve or kind=slices for others")
	case v.WithComponents && (v.Kind != Curve || hasCategory):
		return invalid("/components", "components are drawn for a curve along a number or a time; name one in inputs")
	case v.WithSamples && (v.Kind != Curve || hasCategory):
		return invalid("/samples", "samples are drawn for a curve along a number or a time; name one in inputs")
	}
	return nil
}

func invalid(field, format string, args ...any) error {
	return gp.Errorf(gp.Invalid, "invalid_plot", format, args...).At(field)
}

// Memory bounds what Figure takes beside the predictions themselves, if it may ask for so many rows.
func Memory(rows, inputs int) int64 { return 3 * 8 * int64(rows+surveyed) * int64(inputs+4) }
