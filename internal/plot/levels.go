package plot

import (
	"math/rand/v2"
	"slices"
)

// levelPixels is the least width that a level's label and bars need.
const levelPixels = 18

// levelsPanel draws a category: for each level its bands as bars, its mean as a stroke, and its rows spread sideways.
func (s *scene) levelsPanel(c section) (panel, error) {
	input := s.Data.Inputs[c.input]
	levels := s.shownLevels(c.input, max((c.pixels-axesBreadth)/levelPixels, 2))
	b, err := s.Bands(along(c.held, c.input, levels))
	if err != nil {
		return panel{}, err
	}
	names, places := make([]string, len(levels)), slices.Repeat([]float64{-1}, len(input.Levels))
	var under, over []layer
	for i, level := range levels {
		place := float64(i)
		names[i], places[int(level)] = input.Levels[int(level)], place
		twice := []int{i, i}
		bar := ribbon{x: []float64{place - 0.3, place + 0.3}, mean: []float64{b.Mean[i], b.Mean[i]}, f: bandOf(b.F.Pick(twice)), y: bandOf(b.Y.Pick(twice))}
		under, over = append(under, bar.under()), append(over, bar.over())
	}
	data := func(yield func(x, y float64) bool) {
		rng := rand.NewPCG(3, 3)
		for level, y := range c.data {
			if !yield(places[int(level)]+0.4*(float64(rng.Uint64())/(1<<64)-0.5), y) {
				return
			}
		}
	}
	x := axis{name: input.Name, span: span{-0.6, float64(len(levels)) - 0.4}, ticks: nameTicks(names)}
	if len(levels) < len(input.Levels) {
		x.name += " (" + counted(len(levels)) + " of " + counted(len(input.Levels)) + " levels)"
	}
	y := s.targetAxis(spanOf(b.Mean).join(heights(data, x.span)), spanOf(b.Y.Values))
	return panel{x: x, y: y, layers: slices.Concat(under, []layer{dots(data, dataColor)}, over)}, nil
}

// shownLevels returns a category's levels in their own order: all, or else the commonest.
func (s *scene) shownLevels(j, most int) []float64 {
	levels := make([]float64, len(s.Data.Inputs[j].Levels))
	for i := range levels {
		levels[i] = float64(i)
	}
	if len(levels) > most {
		levels = commonest(s.survey.X.Column(j))
		levels = levels[:min(most, len(levels))]
		slices.Sort(levels)
	}
	return levels
}
