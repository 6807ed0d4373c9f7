package study

import (
	"fmt"
	"math"
	"slices"

	"gpserver/internal/model/gp"
)

// The types of a Parameter.
const (
	Float    = "float"
	Int      = "int"
	Category = "category"
)

const (
	longestText  = 200   // of a name or a choice, in bytes
	mostChoices  = 1000  // of one parameter
	largestFloat = 1e300 // leaves the width of a range finite
	largestInt   = 1e12  // leaves neighbours apart on a log scale
	narrowest    = 1e-9  // width of a range for its size, in which points that the search tells apart still differ
)

// Parameter is one dimension of a search space.
type Parameter struct {
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	Low     *float64 `json:"low,omitzero"`
	High    *float64 `json:"high,omitzero"`
	Log     bool     `json:"log,omitzero"`
	Choices []any    `json:"choices,omitzero"` // strings, numbers and booleans
}

// fault returns the field of the parameter that is wrong and why, or nothing.
func (p Parameter) fault() (field, reason string) {
	switch {
	case p.Name == "" || len(p.Name) > longestText:
		return "name", fmt.Sprintf("needs a name of 1 to %d bytes", longestText)
	case p.Type == Category:
		return p.faultInChoices()
	case p.Type == Float || p.Type == Int:
		return p.faultInRange()
	default:
		return "type", "must have the type float, int or category, not " + gp.Quote(p.Type)
	}
}

func (p Parameter) faultInChoices() (field, reason string) {
	switch {
	case p.Low != nil || p.High != nil || p.Log:
		return "type", "is a category, which takes choices and no low, high or log"
	case len(p.Choices) == 0 || len(p.Choices) > mostChoices:
		return "choices", fmt.Sprintf("needs from 1 to %d choices, not %d", mostChoices, len(p.Choices))
	}
	for i, choice := range p.Choices {
		text, _ := choice.(string)
		switch field := fmt.Sprint("choices/", i); {
		case !isScalar(choice) || len(text) > longestText:
			return field, fmt.Sprintf("has a choice that is not a number, true, false or a string of up to %d bytes", longestText)
		case slices.Contains(p.Choices[:i], choice):
			return field, "has the choice " + show(choice) + " twice"
		}
	}
	return "", ""
}

func (p Parameter) faultInRange() (field, reason string) {
	if p.Choices != nil {
		return "choices", "takes low and high; only a category takes choices"
	}
	for i, bound := range []*float64{p.Low, p.High} {
		switch field := []string{"low", "high"}[i]; {
		case bound == nil:
			return field, "needs both low and high"
		case p.Type == Int && (*bound != math.Round(*bound) || math.Abs(*bound) > largestInt):
			return field, fmt.Sprintf("is an int, so %s must be a whole number within ±%g, not %g", field, largestInt, *bound)
		case math.Abs(*bound) > largestFloat:
			return field, fmt.Sprintf("must have %s within ±%g", field, largestFloat)
		case p.Log && *bound < 1/largestFloat:
			return field, fmt.Sprintf("is on a log scale, so %s must be positive, not %g", field, *bound)
		}
	}
	switch low, high := *p.Low, *p.High; {
	case low > high || low == high && p.Type == Float:
		return "high", fmt.Sprintf("must have low under high, not %g and %g", low, high)
	case p.Type == Float && high-low < max(narrowest*max(-low, high), 1/largestFloat):
		return "high", "has too narrow a range for its size; search for an offset from low"
	}
	return "", ""
}

func isScalar(value any) bool {
	switch value.(type) {
	case string, float64, bool:
		return true
	default:
		return false
	}
}

// show writes a JSON value for a message.
func show(value any) string {
	switch text, isText := value.(string); {
	case isText:
		return gp.Quote(text)
	case value == nil:
		return "null"
	case !isScalar(value):
		return "a list or an object"
	default:
		return fmt.Sprint(value)
	}
}

// read turns a JSON value into the parameter's part of a point, or says what it must be.
func (p Parameter) read(value any) (number float64, must string) {
	if p.Type == Category {
		if i := slices.Index(p.Choices, value); i >= 0 {
			return float64(i), ""
		}
		return 0, "one of its choices, such as " + show(p.Choices[0])
	}
	number, isNumber := value.(float64)
	switch within := isNumber && number >= *p.Low && number <= *p.High; {
	case p.Type == Int && (!within || number != math.Round(number)):
		return 0, fmt.Sprintf("a whole number from %.0f to %.0f", *p.Low, *p.High)
	case !within:
		return 0, fmt.Sprintf("a number from %g to %g", *p.Low, *p.High)
	}
	return number, ""
}

// Shown returns the parameter's part of a point as a JSON value.
func (p Parameter) Shown(number float64) any {
	if p.Type == Category {
		return p.Choices[int(number)]
	}
	return number
}

// ends returns the range on the scale of the search. Each whole number owns half a step to either side.
func (p Parameter) ends() (low, high float64) {
	if low, high = *p.Low, *p.High; p.Type == Int {
		low, high = low-0.5, high+0.5
	}
	if p.Log {
		return math.Log(low), math.Log(high)
	}
	return low, high
}

// coordinate maps a number to its place from 0 to 1, and leaves the index of a choice as it is.
func (p Parameter) coordinate(value float64) float64 {
	if p.Type == Category {
		return value
	}
	low, high := p.ends()
	if p.Log {
		value = math.Log(value)
	}
	return (value - low) / (high - low)
}

// value is the inverse of coordinate.
func (p Parameter) value(coordinate float64) float64 {
	switch {
	case p.Type == Category:
		return coordinate
	case coordinate <= 0:
		return *p.Low
	case coordinate >= 1:
		return *p.High
	}
	low, high := p.ends()
	value := low + coordinate*(high-low)
	if p.Log {
		value = math.Exp(value)
	}
	if p.Type == Int {
		value = math.Floor(value + 0.5) // math.Round would give −0
	}
	return min(max(value, *p.Low), *p.High)
}
