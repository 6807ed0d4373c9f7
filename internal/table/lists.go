package table

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"gpserver/internal/model/gp"
)

// Numbers is a JSON list of finite numbers, in which null is an error and not 0. A lone number is a list of one.
type Numbers []float64

// UnmarshalJSONFrom leaves n nil for null, and only then.
func (n *Numbers) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	if err != nil || raw.Kind() == 'n' {
		return err
	}
	if raw.Kind() != '[' {
		number, ok := floatOf(raw)
		if !ok {
			return notNumber(string(dec.StackPointer()), raw)
		}
		*n = Numbers{number}
		return nil
	}
	count := bytes.Count(raw, []byte{','}) + 1
	if count > gp.MaxRows {
		return checkSize(string(dec.StackPointer()), count, 1)
	}
	numbers := make(Numbers, 0, count)
	for s := (tokens[[]byte]{text: raw, at: 1}); s.more(); {
		value := s.value()
		number, ok := floatOf(value)
		if !ok {
			return notNumber(fmt.Sprintf("%s/%d", dec.StackPointer(), len(numbers)), value)
		}
		numbers = append(numbers, number)
	}
	*n = numbers
	return nil
}

func notNumber(field string, value jsontext.Value) error {
	var fault string
	switch value.Kind() {
	case '0':
		fault = gp.Quote(string(value)) + " is too large for a 64-bit number"
	case '"':
		fault = gp.Quote(unquote(string(value))) + " is text, where a number without quotes is needed"
	case '[', '{':
		fault = "a list or object stands where one number is needed"
	default:
		fault = string(value) + " is not a number; give one, or leave the row out"
	}
	return gp.Errorf(gp.Invalid, "invalid_number", "%s: %s", field, fault).At(field)
}

// Noise is a noise variance in JSON: one for all rows, or a list with one for each.
type Noise struct {
	Fixed  *float64
	PerRow []float64
}

// UnmarshalJSONFrom reads either form, and refuses a negative variance.
func (n *Noise) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	isList := dec.PeekKind() == '['
	var values Numbers
	if err := values.UnmarshalJSONFrom(dec); err != nil || values == nil {
		return err
	}
	if i := slices.IndexFunc(values, isNegative); i >= 0 {
		field := string(dec.StackPointer())
		if isList {
			field = fmt.Sprintf("%s/%d", field, i)
		}
		return gp.Errorf(gp.Invalid, "invalid_noise", "%s: %g is negative, which a variance cannot be", field, values[i]).At(field)
	}
	if isList {
		*n = Noise{PerRow: values}
	} else {
		*n = Noise{Fixed: &values[0]}
	}
	return nil
}

// Values returns nil, the one variance, or that of each row.
func (n Noise) Values() []float64 {
	if n.Fixed != nil {
		return []float64{*n.Fixed}
	}
	return n.PerRow
}

func isNegative(value float64) bool { return value < 0 }

// Bounds holds a JSON [low, high] for each input. That of a category is null, and stands for all its levels.
type Bounds []Table

// UnmarshalJSONFrom reads a list of pairs, or the lone pair of a model with one input.
func (b *Bounds) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	if err != nil || raw.Kind() == 'n' {
		return err
	}
	field, s := string(dec.StackPointer()), tokens[[]byte]{text: raw, at: 1}
	if raw.Kind() != '[' || s.peek() != '[' && s.peek() != 'n' {
		*b = make(Bounds, 1)
		return (*b)[0].readJSON(raw, field)
	}
	for *b = nil; s.more(); {
		if len(*b) == gp.MaxInputs {
			return gp.Errorf(gp.TooLarge, "too_many_inputs", "there are bounds for more than %d inputs", gp.MaxInputs).At(field)
		}
		pair := Table{field: fmt.Sprintf("%s/%d", field, len(*b))}
		if value := s.value(); value[0] != 'n' {
			if err := pair.readJSON(value, pair.field); err != nil {
				return err
			}
		}
		*b = append(*b, pair)
	}
	return nil
}

// Match returns the bounds as values of a model's inputs.
func (b Bounds) Match(inputs []gp.Input) ([][2]float64, error) {
	if len(b) != len(inputs) {
		return nil, gp.Errorf(gp.Invalid, "invalid_bounds", "bounds has %s, but needs a [low, high] for each of %s",
			plural(len(b), "pair"), ListInputs(inputs)).At("/bounds")
	}
	bounds := make([][2]float64, len(b))
	for j, pair := range b {
		isCategory := inputs[j].Type == gp.Category
		switch {
		case isCategory && !pair.Given():
			bounds[j][1] = float64(len(inputs[j].Levels) - 1)
		case isCategory:
			return nil, pair.errorf("invalid_bounds", "%s is a category, whose levels have no order: give null for all of them, or use candidates", gp.Quote(inputs[j].Name))
		case !pair.flat || pair.rows != 2:
			return nil, pair.errorf("invalid_bounds", "the bounds of %s must be [low, high]", gp.Quote(inputs[j].Name))
		default:
			ends, _, err := pair.Match(inputs[j:j+1], Options{})
			if err != nil {
				return nil, err
			}
			bounds[j] = [2]float64(ends.Values)
		}
	}
	return bounds, nil
}
