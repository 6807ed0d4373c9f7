package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/large"
	"gpserver/internal/model/learn"
)

// The values of a Spec's choices.
const (
	automatic = "auto"
	none      = "none"
	weak      = "weak"

	logTransform = "log"
	exactMethod  = "exact"
)

// largest bounds the size of the data, and its inverse the range of a column, so that squares and their products stay finite.
const largest = 1e60

// request is a Spec that has been checked against its data, with every default filled in.
type request struct {
	Spec
	data   gp.Data
	kernel *kernel.Kernel // nil where the service chooses it
	noise  kernel.Value
}

// Check reports what is wrong with a request to fit, short of what only fitting can show.
func Check(spec Spec, data gp.Data) error {
	_, err := newRequest(spec, data)
	return err
}

func newRequest(spec Spec, data gp.Data) (*request, error) {
	r := &request{Spec: spec, data: data}
	for _, step := range []func() error{r.checkChoices, r.checkMethod, r.checkSize, r.checkValues, r.readKernel, r.checkNoiseForMethod, r.checkContradictions} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func invalid(field, code, format string, args ...any) *gp.Error {
	return gp.Errorf(gp.Invalid, code, format, args...).At(field)
}

// choose checks that a field holds one of its choices, and sets it to the first if it is empty.
func choose(field string, value *string, choices ...string) error {
	if *value == "" {
		*value = choices[0]
	}
	if !slices.Contains(choices, *value) {
		return invalid("/"+field, "invalid_option", "%s cannot be %s; choose from %s", field, gp.Quote(*value), strings.Join(choices, ", "))
	}
	return nil
}

func (r *request) checkChoices() error {
	if r.PriorMean != nil && !(math.Abs(*r.PriorMean) <= largest) {
		return invalid("/prior_mean", "out_of_range", "prior_mean must be within ±%g; rescale y", largest)
	}
	return cmp.Or(
		choose("transform", &r.Transform, automatic, none, logTransform),
		choose("hyperprior", &r.Hyperprior, automatic, none, weak),
		choose("method", &r.Method, automatic, exactMethod, large.Inducing, large.Vecchia),
	)
}

func (r *request) checkSize() error {
	if err := checkShape(r.data); err != nil {
		return err
	}
	return checkRowLimit(r.Method, r.data.Len())
}

func checkRowLimit(method string, n int) error {
	switch {
	case n > gp.MaxRows:
		return gp.Errorf(gp.TooLarge, "too_many_rows", "a model takes %d rows at most, not %d", gp.MaxRows, n).At("/x")
	case method == exactMethod && n > gp.MaxExactRows:
		return gp.Errorf(gp.TooLarge, "too_many_rows", "the exact method takes %d rows at most, not %d; fit with the method auto", gp.MaxExactRows, n).At("/method")
	}
	return nil
}

func checkShape(data gp.Data) error {
	switch n := data.X.Len(); {
	case n == 0:
		return invalid("/x", "no_rows", "x has no rows; give at least one")
	case data.Len() != n:
		return invalid("/y", "length_mismatch", "x has %d rows but y has %d values; give one for each row", n, data.Len())
	case data.Noise != nil && len(data.Noise) != n:
		return invalid("/noise_variance", "length_mismatch", "x has %d rows but noise_variance has %d values; give one for each row, or one number", n, len(data.Noise))
	}
	return nil
}

func (r *request) checkValues() error {
	if err := checkRows(r.data, r.Transform); err != nil {
		return err
	}
	tooFine := func(values []float64) bool {
		return floats.Max(values)-floats.Min(values) < 1/largest && !learn.IsConstant(values)
	}
	if tooFine(r.data.Y) {
		return invalid("/y", "out_of_range", "y varies by less than %g; rescale it", 1/largest)
	}
	for i, input := range r.data.Inputs {
		if math.Abs(r.data.X.Values[i]) < 1e20/largest && tooFine(r.data.X.Column(i)) {
			return invalid("/x", "out_of_range", "the input %s varies by less than %g; rescale it", gp.Quote(input.Name), 1/largest)
		}
	}
	return nil
}

// checkRows checks each value on its own.
func checkRows(data gp.Data, transform string) error {
	huge := func(value float64) bool { return !(math.Abs(value) <= largest) }
	if i := slices.IndexFunc(data.X.Values, huge); i >= 0 {
		return invalid(fmt.Sprint("/x/", i/data.X.Width), "out_of_range", "x holds %g, and must be within ±%g; rescale it", data.X.Values[i], largest)
	}
	if i := slices.IndexFunc(data.Y, huge); i >= 0 {
		return invalid(fmt.Sprint("/y/", i), "out_of_range", "y holds %g, and must be within ±%g; rescale it", data.Y[i], largest)
	}
	if i := slices.IndexFunc(data.Y, func(y float64) bool { return y <= 0 }); i >= 0 && transform == logTransform {
		return invalid(fmt.Sprint("/y/", i), "not_positive", "y holds %g, but the log transform needs every y to be positive; fit with transform none", data.Y[i])
	}
	return checkNoise(data.Noise)
}

func checkNoise(noise []float64) error {
	i := slices.IndexFunc(noise, func(v float64) bool { return !(v >= 0 && v <= largest*largest) })
	if i < 0 {
		return nil
	}
	field := "/noise_variance"
	if len(noise) > 1 {
		field = fmt.Sprint(field, "/", i)
	}
	return invalid(field, "invalid_noise", "noise_variance is a variance, so it must be from 0 to %g, not %g", largest*largest, noise[i])
}

// readKernel binds the kernel, and settles the noise, which it may speak of too.
func (r *request) readKernel() error {
	switch {
	case r.NoiseVariance != nil && r.data.Noise != nil:
		return invalid("/noise_variance", "invalid_noise", "the rows have noise of their own; leave noise_variance out")
	case r.NoiseVariance != nil:
		r.noise = kernel.Value{Fixed: true, Number: *r.NoiseVariance}
	case r.data.Noise != nil:
		r.noise = kernel.Value{Fixed: true}
	}
	if text := strings.TrimSpace(r.Kernel); text != "" && text != automatic {
		k, white, err := bindKernel(text, r.data.Inputs, r.data.X)
		if err != nil {
			return err
		}
		if white != nil && r.noise.Fixed {
			return invalid("/noise_variance", "invalid_noise", "white in the kernel is another way to write noise_variance; give one of them")
		} else if white != nil {
			r.noise = *white
		}
		r.kernel = k
	}
	return checkNoise([]float64{r.noise.Number})
}

func bindKernel(text string, inputs []gp.Input, x gp.Rows) (k *kernel.Kernel, white *kernel.Value, err error) {
	expr, err := kernel.Parse(text)
	if err != nil {
		return nil, nil, err
	}
	if expr, white, err = expr.SplitNoise(); err != nil {
		return nil, nil, err
	}
	k, err = kernel.Bind(expr, inputs, x)
	return k, white, err
}

func (r *request) checkContradictions() error {
	if !r.noise.Fixed || r.noise.Number > 0 {
		return nil
	}
	return contradiction(r.data, r.kernel, 0)
}
