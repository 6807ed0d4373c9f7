package plot

import (
	"slices"

	"gpserver/internal/model/gp"
)

// matching returns y against input j, for the training rows that agree with held in the given other inputs.
func (s *scene) matching(j int, others []int, held []float64) cloud {
	return func(yield func(x, y float64) bool) {
		for i, y := range s.Data.Y {
			row := s.Data.X.Row(i)
			if !slices.ContainsFunc(others, func(k int) bool { return row[k] != held[k] }) && !yield(row[j], y) {
				return
			}
		}
	}
}

// adjusted returns partial residuals for up to n training rows: each y, moved as the model says that it would
// move if the row's other inputs took their held values. Raw rows would scatter far outside a slice's bands.
func (s *scene) adjusted(j, n int) (cloud, error) {
	rows := s.survey.X.Slice(0, min(n, s.survey.Len()))
	if len(s.fitted) < rows.Len() {
		var err error
		if s.fitted, err = s.Medians(rows); err != nil {
			return nil, err
		}
	}
	x := rows.Column(j)
	y, err := s.Medians(along(s.held, j, x))
	for i := range y {
		if s.Log {
			y[i] *= s.survey.Y[i] / s.fitted[i]
		} else {
			y[i] += s.survey.Y[i] - s.fitted[i]
		}
	}
	return pairs(x, y), err
}

// adjustedName is the legend's name for up to n adjusted rows.
func (s *scene) adjustedName(n int) string {
	if n < s.Data.Len() {
		return counted(n) + " of " + counted(s.Data.Len()) + " rows, adjusted"
	}
	return "data, adjusted"
}

// groups returns a row of held values for each combination of levels in the given inputs, from the commonest down.
func (s *scene) groups(categories []int) (groups [][]float64) {
	keys, rows := make([]string, s.survey.Len()), map[string][]float64{}
	for i := range keys {
		row := slices.Clone(s.held)
		for _, j := range categories {
			row[j] = s.survey.X.Row(i)[j]
			keys[i] += string(rune(row[j]))
		}
		rows[keys[i]] = row
	}
	for _, key := range commonest(keys) {
		groups = append(groups, rows[key])
	}
	return groups
}

func (s *scene) allCategories(inputs []int) bool {
	return !slices.ContainsFunc(inputs, func(j int) bool { return s.Data.Inputs[j].Type != gp.Category })
}
