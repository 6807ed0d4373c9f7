package table

import (
	"math"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"gpserver/internal/model/gp"
)

// Typed is rows of a model's inputs, which JSON shows with times as times and levels as text.
type Typed struct {
	Inputs []gp.Input
	X      gp.Rows
}

// MarshalJSONTo writes a list of rows.
func (t Typed) MarshalJSONTo(enc *jsontext.Encoder) error {
	layouts := timeLayouts(t.Inputs, t.X)
	tokens := make([]jsontext.Token, len(t.Inputs)+2)
	tokens[0], tokens[len(tokens)-1] = jsontext.BeginArray, jsontext.EndArray
	if err := enc.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for i := range t.X.Len() {
		for j, value := range t.X.Row(i) {
			switch t.Inputs[j].Type {
			case gp.Time:
				tokens[j+1] = jsontext.String(timeOf(value).Format(layouts[j]))
			case gp.Category:
				tokens[j+1] = jsontext.String(t.Inputs[j].Levels[int(value)])
			default:
				tokens[j+1] = jsontext.Float(value)
			}
		}
		for _, token := range tokens {
			if err := enc.WriteToken(token); err != nil {
				return err
			}
		}
	}
	return enc.WriteToken(jsontext.EndArray)
}

// timeLayouts returns the layout of each time input: a date alone if all its values are midnights.
func timeLayouts(inputs []gp.Input, x gp.Rows) []string {
	layouts := make([]string, len(inputs))
	for j, input := range inputs {
		layouts[j] = time.DateOnly
		for i := 0; input.Type == gp.Time && i < x.Len(); i++ {
			if days := x.Row(i)[j]; days != math.Trunc(days) {
				layouts[j] = time.RFC3339Nano
				break
			}
		}
	}
	return layouts
}

// timeOf returns the roundest time that reads back as days. A float64 of days resolves about a microsecond.
func timeOf(days float64) time.Time {
	whole := math.Floor(days)
	exact := time.Unix(int64(whole)*secondsPerDay, int64((days-whole)*secondsPerDay*1e9)).UTC()
	if rounded := exact.Round(time.Millisecond); daysOf(rounded) == days {
		return rounded
	}
	return exact.Round(time.Microsecond)
}
