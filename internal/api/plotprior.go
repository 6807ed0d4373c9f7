package api

import (
	"cmp"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/plot"
	"gpserver/internal/table"
)

const defaultPriorSamples = 5

type priorPlotRequest struct {
	framed
	sampled
	Kernel string `json:"kernel"`
	Input  string `json:"input"`
	From   string `json:"from"`
	To     string `json:"to"`
}

func plotPrior(x *exchange) error {
	var r priorPlotRequest
	if err := x.decode(&r); err != nil {
		return err
	}
	frame, err := r.frame()
	prior, priorErr := r.prior()
	if err := cmp.Or(err, priorErr, within("samples", r.Samples, 1, mostPlotSamples)); err != nil {
		return err
	}
	prior.Samples = func(rows gp.Rows) (gp.Rows, error) {
		draw := model.Draw{X: rows, Count: valueOr(r.Samples, defaultPriorSamples), Seed: r.Seed}
		samples, err := x.call.PriorSample(x.ctx, r.Kernel, []gp.Input{prior.Input}, draw)
		return samples, blameRange(err)
	}
	figure, err := prior.Figure(frame.Width)
	if err != nil {
		return err
	}
	return x.replyPicture(figure, frame)
}

// prior takes its input for a time if from is no number, but is a time.
func (r *priorPlotRequest) prior() (p plot.Prior, err error) {
	if r.Kernel == "" {
		return p, errPlot("kernel", "kernel is missing: give one, as in ?kernel=rbf, and write + as %%2B")
	}
	p = plot.Prior{Kernel: r.Kernel, Input: gp.Input{Name: cmp.Or(r.Input, "x1"), Type: gp.Number}}
	reads := func(kind gp.Type) bool {
		_, err := table.Value("from", gp.Input{Name: p.Input.Name, Type: kind}, r.From)
		return err == nil
	}
	if !reads(gp.Number) && reads(gp.Time) {
		p.Input.Type = gp.Time
	}
	if p.From, err = optionalValue("from", p.Input, r.From); err != nil {
		return p, err
	}
	p.To, err = optionalValue("to", p.Input, r.To)
	return p, err
}

func optionalValue(option string, input gp.Input, text string) (*float64, error) {
	if text == "" {
		return nil, nil
	}
	value, err := table.Value(option, input, text)
	return &value, err
}
