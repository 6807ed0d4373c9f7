package plot

import (
	"cmp"
	"math"
	"slices"
)

const (
	mostGroups     = 6
	mostComponents = 6
	mostAdjusted   = 600
)

// curve draws the model along one input. If the others are all categories, each group of rows gets a panel.
func (s *scene) curve() (*Figure, error) {
	j := s.Inputs[0]
	others := s.others(j)
	s.figure.Title = s.Data.Target + " by " + s.Data.Inputs[j].Name
	free := slices.DeleteFunc(slices.Clone(others), func(k int) bool { return optional(s.At, k) != nil })
	if len(free) > 0 && s.allCategories(others) && !s.WithComponents {
		s.noteHeld(s.others(append(free, j)...))
		return &s.figure, s.groupPanels(j, free)
	}

	s.noteHeld(others)
	c, name := section{input: j, held: s.held, data: s.matching(j, others, s.held), pixels: s.Width, rows: s.Rows}, "data"
	if !s.allCategories(others) {
		n := min(max(s.Rows/4, fewestPoints), mostAdjusted)
		adjusted, err := s.adjusted(j, n)
		if err != nil {
			return nil, err
		}
		c.data, c.rows, name = adjusted, s.Rows/2, s.adjustedName(n)
	}
	p, x, err := s.panel(c)
	if err != nil {
		return nil, err
	}
	s.figure.panels = []panel{p}
	s.figure.arrange(s.Width, float64(s.Width), 0.48)
	if s.WithComponents {
		err = s.componentPanels(p.x, x)
	}
	s.explainBands(name)
	return &s.figure, err
}

func (s *scene) groupPanels(j int, categories []int) error {
	groups := s.groups(categories)
	if len(groups) > mostGroups {
		groups = groups[:mostGroups]
		s.notef("The %d commonest groups; at chooses another.", mostGroups)
	}
	slices.SortFunc(groups, slices.Compare)
	f := &s.figure
	f.panels = make([]panel, len(groups))
	f.arrange(s.Width, 460, 0.48)
	for i, held := range groups {
		c := section{input: j, held: held, data: s.matching(j, s.others(j), held), pixels: s.Width / f.columns, rows: s.Rows / len(groups)}
		var err error
		if f.panels[i], _, err = s.panel(c); err != nil {
			return err
		}
		f.panels[i].title = s.describe(categories, held)
	}
	s.explainBands("data")
	return nil
}

// componentPanels adds a panel for each summand of the kernel, or for those that move the most.
func (s *scene) componentPanels(x axis, at []float64) error {
	components, err := s.Components(along(s.held, s.Inputs[0], at))
	if err != nil {
		return err
	}
	if len(components) > mostComponents {
		s.notef("The %d of %d components that move the most.", mostComponents, len(components))
		slices.SortStableFunc(components, func(a, b Component) int { return cmp.Compare(spanOf(b.Mean).length(), spanOf(a.Mean).length()) })
		components = components[:mostComponents]
	}
	f := &s.figure
	for _, c := range components {
		f.panels[len(f.panels)-1].x.name = ""
		f.panels = append(f.panels, s.componentPanel(c, x, at))
	}
	f.arrange(s.Width, float64(s.Width), 0.22)
	return nil
}

// componentPanel gives a band in words if it would flatten the mean. Summands can trade a constant
// with each other and with the prior mean, so the level of one may be far less sure than its shape.
func (s *scene) componentPanel(c Component, x axis, at []float64) panel {
	r, title, reaches := ribbon{x: at, mean: c.Mean}, roundedKernel(c.Kernel), nothing
	for i, mean := range c.Mean {
		reach := math.Sqrt(2*c.VarF[i]) * math.Erfinv(s.Level)
		r.f.low, r.f.high, reaches = append(r.f.low, mean-reach), append(r.f.high, mean+reach), reaches.with(reach)
	}
	if moved := r.core(); !moved.isPoint() && reaches.low > 2*moved.length() {
		r.f, title = band{}, "band of up to ± "+rounded(reaches.high)+" left out: "+title
	}
	r = s.legible(r, s.Width)
	y := axis{name: s.Data.Target, span: r.span().padded(0.04)}
	if s.Log {
		y.name = "log " + y.name
	}
	return panel{title: title, x: x, y: y, layers: []layer{r.under(), r.over()}}
}
