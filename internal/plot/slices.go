package plot

import (
	"cmp"
	"slices"

	"gpserver/internal/model/gp"
)

const mostSlices = 12

// slices draws the model along each input in turn, with the others held.
func (s *scene) slices() (*Figure, error) {
	f, inputs := &s.figure, s.Inputs
	f.Title = s.Data.Target + " along each input"
	if len(inputs) > mostSlices {
		var err error
		if inputs, err = s.strongest(inputs); err != nil {
			return nil, err
		}
		s.notef("The %d of %d inputs that move it the most.", mostSlices, len(s.Inputs))
	}
	f.panels = make([]panel, len(inputs))
	f.arrange(s.Width, 240, 0.8)
	rows := s.Rows / len(inputs) / 2
	n := min(max(rows, fewestPoints), mostAdjusted/2)
	for i, j := range inputs {
		data, err := s.adjusted(j, n)
		if err != nil {
			return nil, err
		}
		if f.panels[i], _, err = s.panel(section{input: j, held: s.held, data: data, pixels: s.Width / f.columns, rows: rows}); err != nil {
			return nil, err
		}
	}
	f.shareY()
	if len(inputs) == 1 {
		s.noteHeld(s.others(inputs...))
	} else {
		s.noteHeld(s.others())
	}
	s.explainBands(s.adjustedName(n))
	return f, nil
}

// strongest returns the inputs along which the median moves the most, judged at their values in a few training rows.
func (s *scene) strongest(inputs []int) ([]int, error) {
	probes := s.survey.X.Slice(0, min(max(s.Rows/len(inputs)/4, 4), 16, s.survey.Len()))
	x := gp.Rows{Width: probes.Width}
	for _, j := range inputs {
		x.Values = append(x.Values, along(s.held, j, probes.Column(j)).Values...)
	}
	medians, err := s.Medians(x)
	if err != nil {
		return nil, err
	}
	moved := map[int]float64{}
	for i, j := range inputs {
		moved[j] = spanOf(gp.Rows{Width: probes.Len(), Values: medians}.Row(i)).length()
	}
	return slices.SortedStableFunc(slices.Values(inputs), func(a, b int) int { return cmp.Compare(moved[b], moved[a]) })[:mostSlices], nil
}
