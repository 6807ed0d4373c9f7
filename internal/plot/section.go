package plot

import (
	"slices"

	"gpserver/internal/model/gp"
)

const (
	fewestPoints = 60
	// pinnedRows is the size of data up to which a curve is evaluated at each row too, where its bands pinch.
	pinnedRows   = 200
	sampledRows  = 1500
	sampleStroke = 1.2
)

// section is a cut through the model along one input, which becomes one panel.
type section struct {
	input  int
	held   []float64
	data   cloud
	pixels int // its width
	rows   int // the predictions that it may ask for
}

// panel returns the section's panel, and the values of its input that were evaluated.
func (s *scene) panel(c section) (panel, []float64, error) {
	if s.Data.Inputs[c.input].Type == gp.Category {
		p, err := s.levelsPanel(c)
		return p, nil, err
	}
	x, err := s.inputAxis(c.input)
	if err != nil {
		return panel{}, nil, err
	}
	traced, err := s.trace(c, x.span)
	if err != nil {
		return panel{}, nil, err
	}
	samples, sampled, err := s.sampleLines(c, x.span, len(traced.x))
	r := s.legible(traced, c.pixels)
	p := panel{x: x, y: s.targetAxis(r.core().join(heights(c.data, x.span)).join(sampled), r.span())}
	p.layers = []layer{r.under(), samples, dots(c.data, dataColor), r.over()}
	if len(s.Data.Y) <= pinnedRows {
		p.layers[2], p.layers[3] = p.layers[3], p.layers[2]
	}
	if end := s.dataSpan(c.input).high; s.Data.Inputs[c.input].Type == gp.Time && x.contains(end) {
		p.layers, s.hasEnd = append(p.layers, upright(end, endStroke)), true
	}
	return p, traced.x, err
}

var (
	dataColor = faded(ink, 0.8)
	endStroke = stroke(faintInk, 1, 4, 3)
)

// targetAxis shows the data and the mean, and of the bands as much as does not flatten those.
func (s *scene) targetAxis(core, bands span) axis {
	shown := core.join(bands)
	if observed := spanOf(s.survey.Y); observed.isPoint() {
		shown = shown.join(observed.padded(0))
	} else {
		limit := core.join(observed).padded(2)
		shown = span{limit.clamp(shown.low), limit.clamp(shown.high)}
	}
	return axis{name: s.Data.Target, span: shown.padded(0.04)}
}

// trace evaluates the model at a point for each two pixels, and at up to five for each pixel if its mean needs them.
func (s *scene) trace(c section, shown span) (ribbon, error) {
	first := max(min(c.pixels/2, c.rows), fewestPoints)
	r, err := s.ribbonAt(c, shown, first)
	if more := min(5*c.pixels, c.rows); err == nil && more > 3*first/2 && r.wantsMorePoints() {
		return s.ribbonAt(c, shown, more)
	}
	return r, err
}

func (s *scene) ribbonAt(c section, shown span, points int) (ribbon, error) {
	x := grid(shown, points)
	if s.Data.Len() <= pinnedRows {
		x = append(x, slices.DeleteFunc(s.Data.X.Column(c.input), func(v float64) bool { return !shown.contains(v) })...)
		slices.Sort(x)
		x = slices.Compact(x)
	}
	b, err := s.Bands(along(c.held, c.input, x))
	return ribbon{x: x, mean: b.Mean, f: bandOf(b.F), y: bandOf(b.Y)}, err
}

func bandOf(intervals gp.Rows) band { return band{intervals.Column(0), intervals.Column(1)} }

func (s *scene) legible(r ribbon, pixels int) ribbon {
	r = r.legible(pixels)
	s.hasSwings = s.hasSwings || r.mean == nil
	return r
}

// sampleLines draws the samples that the view asks for, and returns their span.
func (s *scene) sampleLines(c section, shown span, points int) (layer, span, error) {
	if !s.WithSamples {
		return layered(), nothing, nil
	}
	x := grid(shown, min(points, sampledRows, max(c.rows/3, 4*fewestPoints)))
	samples, err := s.Samples(along(c.held, c.input, x))
	return sampleLayer(x, samples), spanOf(samples.Values), err
}

func sampleLayer(x []float64, samples gp.Rows) layer {
	lines := make([]layer, samples.Len())
	for i := range lines {
		lines[i] = line(x, samples.Row(i), stroke(sampleColors[i%len(sampleColors)], sampleStroke))
	}
	return layered(lines...)
}

// explainBands gives the figure the legend of its sections.
func (s *scene) explainBands(data string) {
	mean := legendEntry{"mean", lineSwatch(meanStroke)}
	if s.hasSwings {
		mean = legendEntry{"mean (its range, where too quick to draw)", fillSwatch(swingColor)}
	}
	s.figure.legend = []legendEntry{
		{data, dotSwatch(dataColor)},
		mean,
		{"f*: the function, " + percent(s.Level), fillSwatch(fColor)},
		{"y*: a new observation, " + percent(s.Level), layered(fillSwatch(yColor), edges(swatchEnds, swatchBand, yEdgeStroke))},
	}
	if s.hasEnd {
		s.figure.legend = append(s.figure.legend, legendEntry{"end of data", upright(0.5, endStroke)})
	}
	if s.WithSamples {
		s.figure.legend = append(s.figure.legend, legendEntry{"samples of f*", lineSwatch(stroke(sampleColors[0], sampleStroke))})
	}
}

// shareY gives panels one y axis, and names it only at the start of each row.
func (f *Figure) shareY() {
	shared := nothing
	for _, p := range f.panels {
		shared = shared.join(p.y.span)
	}
	for i := range f.panels {
		if f.panels[i].y.span = shared; i%f.columns > 0 {
			f.panels[i].y.name = ""
		}
	}
}
