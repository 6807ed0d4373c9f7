package study

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"gpserver/internal/model/gp"
)

// Space is the parameters of a study.
type Space []Parameter

func (s Space) check() error {
	switch {
	case len(s) == 0:
		return invalid("/parameters", "invalid_parameter", `a study needs parameters, such as [{"name": "x", "type": "float", "low": 0, "high": 1}]`)
	case len(s) > MaxParameters:
		return gp.Errorf(gp.TooLarge, "too_many_parameters", "a study takes %d parameters at most, not %d", MaxParameters, len(s)).At("/parameters")
	}
	for i, p := range s {
		field, reason := p.fault()
		if s.index(p.Name) < i {
			field, reason = "name", "is listed twice"
		}
		if field != "" {
			return invalid(pointer("parameters", i, field), "invalid_parameter", "the parameter %s %s", gp.Quote(p.Name), reason)
		}
	}
	return nil
}

func (s Space) index(name string) int {
	return slices.IndexFunc(s, func(p Parameter) bool { return p.Name == name })
}

// Difference names a parameter that two spaces do not share, in whatever order they list them. It is empty if there is none.
func (s Space) Difference(other Space) string {
	for _, p := range slices.Concat(s, other) {
		if i, j := s.index(p.Name), other.index(p.Name); i < 0 || j < 0 || !reflect.DeepEqual(s[i], other[j]) {
			return p.Name
		}
	}
	return ""
}

var escapeStep = strings.NewReplacer("~", "~0", "/", "~1").Replace

// point reads a value for each parameter from the JSON object at a pointer.
func (s Space) point(named map[string]any, at string) ([]float64, error) {
	fail := func(name, reason string) error {
		return invalid(at+pointer(escapeStep(name)), "invalid_parameter", "the parameter %s %s", gp.Quote(name), reason)
	}
	unknown := func() error {
		for _, name := range slices.Sorted(maps.Keys(named)) {
			if s.index(name) < 0 {
				return fail(name, "is not in the study")
			}
		}
		return nil
	}
	if len(named) > len(s) {
		return nil, unknown()
	}
	point := make([]float64, len(s))
	for i, p := range s {
		value, given := named[p.Name]
		if !given {
			return nil, cmp.Or(unknown(), fail(p.Name, "is missing"))
		}
		var must string
		if point[i], must = p.read(value); must != "" {
			return nil, fail(p.Name, "must be "+must+", not "+show(value))
		}
	}
	return point, nil
}

// coordinates returns a row for each trial.
func (s Space) coordinates(trials []Trial) gp.Rows {
	rows := gp.NewRows(len(trials), len(s))
	for i, trial := range trials {
		for j, p := range s {
			rows.Row(i)[j] = p.coordinate(trial.Point[j])
		}
	}
	return rows
}

// values is the inverse of coordinates, for one row.
func (s Space) values(row []float64) []float64 {
	point := make([]float64, len(s))
	for i, p := range s {
		point[i] = p.value(row[i])
	}
	return point
}

// region returns the space in coordinates.
func (s Space) region() region {
	r := make(region, len(s))
	for i, p := range s {
		switch r[i] = (axis{high: 1, stride: 1, levels: len(p.Choices)}); p.Type {
		case Int:
			r[i].whole = &s[i]
		case Category:
			r[i].high = float64(len(p.Choices) - 1)
		}
	}
	return r
}
