package plot

import "gpserver/internal/model/gp"

// Prior is a kernel to draw samples of, along one input.
type Prior struct {
	Kernel   string
	Input    gp.Input
	From, To *float64 // nil for 0 and 10
	Samples  func(x gp.Rows) (gp.Rows, error)
}

// Figure computes the picture.
func (p Prior) Figure(width int) (*Figure, error) {
	x, err := rangedAxis(p.Input, span{0, 10}, p.From, p.To)
	if err != nil {
		return nil, err
	}
	at := grid(x.span, min(width, sampledRows))
	samples, err := p.Samples(gp.Rows{Width: 1, Values: at})
	if err != nil {
		return nil, err
	}
	f := &Figure{
		Title:  "Samples of the prior " + p.Kernel,
		panels: []panel{{x: x, y: axis{name: "f", span: spanOf(samples.Values).padded(0.04)}, layers: []layer{sampleLayer(at, samples)}}},
	}
	f.arrange(width, float64(width), 0.48)
	return f, nil
}
