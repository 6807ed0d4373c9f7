package api

import (
	"cmp"
	"strconv"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/plot"
	"gpserver/internal/service"
)

const (
	calibrationKind = "calibration"
	// plotSeconds is the estimated work that a picture's predictions may take.
	plotSeconds = 0.7
)

// sampled is embedded in the requests of pictures with samples. The seed is fixed, so that a URL keeps its picture.
type sampled struct {
	Samples *int   `json:"samples"`
	Seed    uint64 `json:"seed"`
}

type modelPlotRequest struct {
	framed
	levelled
	sampled
	Kind       string `json:"kind"`
	Inputs     string `json:"inputs"`
	From       string `json:"from"`
	To         string `json:"to"`
	At         string `json:"at"`
	Components bool   `json:"components"`
}

func plotModel(x *exchange) error {
	var r modelPlotRequest
	loaded, err := x.loadAndDecode(&r)
	if err != nil {
		return err
	}
	frame, err := r.frame()
	if err := cmp.Or(err, within("samples", r.Samples, 0, mostPlotSamples)); err != nil {
		return err
	}
	posterior := plottedModel{x: x, loaded: loaded, level: r.level(), draw: model.Draw{Count: valueOr(r.Samples, 0), Seed: r.Seed}}
	var figure *plot.Figure
	switch r.Kind {
	case "", plot.Curve, plot.Map, plot.Slices:
		figure, err = posterior.fitFigure(&r, frame.Width)
	case calibrationKind:
		figure, err = posterior.calibrationFigure(&r, frame.Width)
	default:
		err = errPlot("kind", "kind must be curve, map, slices or calibration, not %s", gp.Quote(r.Kind))
	}
	if err != nil {
		return err
	}
	x.w.Header().Set("X-Model-Version", strconv.FormatInt(loaded.Version, 10))
	return x.replyPicture(figure, frame)
}

// plottedModel is a plot.Posterior whose work counts against a request's budget.
type plottedModel struct {
	x      *exchange
	loaded *service.Loaded
	level  float64
	draw   model.Draw
}

var bandOutputs = []string{"mean", "interval_f", "interval_y"}

func (m plottedModel) fitFigure(r *modelPlotRequest, width int) (*plot.Figure, error) {
	data, fitted := m.loaded.Model.Data(), m.loaded.Model.Fitted()
	view, err := r.view(data.Inputs)
	if err != nil {
		return nil, err
	}
	view.Width = width
	const probeRows = 240
	probe := model.Query{X: gp.NewRows(probeRows, data.X.Width), Outputs: bandOutputs}
	if r.Components {
		probe.Outputs = []string{"components"}
	}
	cost, err := m.loaded.Model.PredictCost(probe)
	if err != nil {
		return nil, err
	}
	rows := int(min(probeRows*plotSeconds/cost.Seconds, 20_000))
	if err := m.x.call.Reserve(m.x.ctx, plot.Memory(rows, data.X.Width), "the picture"); err != nil {
		return nil, err
	}
	return plot.Fit{Posterior: m, Data: data, Log: fitted.Transform == "log", Level: m.level, Rows: rows}.Figure(view)
}

func (m plottedModel) calibrationFigure(r *modelPlotRequest, width int) (*plot.Figure, error) {
	if r.Inputs+r.From+r.To+r.At != "" || r.Components || m.draw.Count > 0 {
		return nil, errPlot("kind", "calibration shows the training rows, so it takes no inputs, from, to, at, samples or components")
	}
	d, err := m.x.call.Diagnostics(m.x.ctx, m.loaded, m.level)
	if err != nil {
		return nil, err
	}
	left := plot.LeftOut{Rows: d.Rows, Mean: d.Mean, Z: d.Z, RMSE: d.RMSE, Level: d.Level, Coverage: d.Coverage}
	return plot.Calibration(m.loaded.Model.Data(), left, width), nil
}

func (m plottedModel) predict(x gp.Rows, outputs ...string) (model.Prediction, error) {
	p, err := m.x.call.Predict(m.x.ctx, m.loaded, model.Query{X: x, Outputs: outputs, Level: m.level})
	return p, blameRange(err)
}

func (m plottedModel) Bands(x gp.Rows) (plot.Bands, error) {
	p, err := m.predict(x, bandOutputs...)
	return plot.Bands{Mean: p.Mean, F: p.IntervalF, Y: p.IntervalY}, err
}

func (m plottedModel) Medians(x gp.Rows) ([]float64, error) {
	p, err := m.predict(x, "median")
	return p.Median, err
}

func (m plottedModel) Components(x gp.Rows) ([]plot.Component, error) {
	p, err := m.predict(x, "components")
	components := make([]plot.Component, len(p.Components))
	for i, c := range p.Components {
		components[i] = plot.Component(c)
	}
	return components, err
}

func (m plottedModel) Samples(x gp.Rows) (gp.Rows, error) {
	m.draw.X = x
	samples, err := m.x.call.Sample(m.x.ctx, m.loaded, m.draw)
	return samples, blameRange(err)
}
