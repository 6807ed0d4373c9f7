package table

import (
	"errors"
	"strings"

	"gpserver/internal/model/gp"
)

// Entries splits an option at the commas that are outside double quotes. It keeps empty entries, but empty text has none.
func Entries(text string) []string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return splitRow(text)
}

// Value reads what an option gives as one value of an input, by the rules for a cell.
func Value(option string, input gp.Input, text string) (float64, error) {
	t := Table{field: "/" + option, width: 1, rows: 1, style: numberStyle{mark: '.'}, source: querySource{{strings.ToValidUTF8(text, "\uFFFD")}}}
	x, _, err := t.Match([]gp.Input{input}, Options{})
	if known, ok := errors.AsType[*gp.Error](err); ok {
		cause := strings.TrimSuffix(strings.TrimPrefix(known.Detail, known.Field+": "), ", or give date_format")
		known.Detail, known.Field = option+": "+cause, t.field
	}
	if err != nil {
		return 0, err
	}
	return x.Values[0], nil
}
