package api

import (
	"gpserver/internal/model"
	"gpserver/internal/model/gp"
)

type sampleRequest struct {
	tabular
	Count *int    `json:"count"`
	Seed  *uint64 `json:"seed"`
	Of    string  `json:"of"`
}

func (r *sampleRequest) draw(x *exchange, rows gp.Rows) (model.Draw, error) {
	if x.wantsCSV() {
		return model.Draw{}, errNotTabular("samples")
	}
	return model.Draw{X: rows, Count: valueOr(r.Count, 1), Seed: seedOr(r.Seed), Of: r.Of}, nil
}

func sample(x *exchange) error {
	var r sampleRequest
	loaded, err := x.loadAndDecode(&r)
	if err != nil {
		return err
	}
	rows, _, err := r.X.Match(loaded.Model.Data().Inputs, r.Options)
	if err != nil {
		return err
	}
	draw, err := r.draw(x, rows)
	if err != nil {
		return err
	}
	samples, err := x.call.Sample(x.ctx, loaded, draw)
	if err != nil {
		return err
	}
	return x.replyNumbers(func(n *numbers) {
		n.rows("samples", samples)
		n.whole("seed", draw.Seed)
		n.whole("version", uint64(loaded.Version))
	})
}

func priorSample(x *exchange) error {
	var r struct {
		sampleRequest
		Kernel string `json:"kernel"`
	}
	if err := x.decode(&r); err != nil {
		return err
	}
	inputs, rows, err := r.X.Points(r.Options)
	if err != nil {
		return err
	}
	draw, err := r.draw(x, rows)
	if err != nil {
		return err
	}
	samples, err := x.call.PriorSample(x.ctx, r.Kernel, inputs, draw)
	if err != nil {
		return err
	}
	return x.replyNumbers(func(n *numbers) {
		n.rows("samples", samples)
		n.whole("seed", draw.Seed)
	})
}
