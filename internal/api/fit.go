package api

import (
	"net/http"
	"slices"
	"time"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/service"
	"gpserver/internal/table"
)

// labelled is embedded in the requests that carry training rows.
type labelled struct {
	tabular
	Y     table.Numbers `json:"y"`
	Noise table.Noise   `json:"noise_variance"`
}

func (l *labelled) labels() table.Labels { return table.Labels{Y: l.Y, Noise: l.Noise.PerRow} }

type fitRequest struct {
	labelled
	waiting
	Name           *string  `json:"name"`
	Kernel         string   `json:"kernel"`
	PriorMean      *float64 `json:"prior_mean"`
	Transform      string   `json:"transform"`
	Hyperprior     string   `json:"hyperprior"`
	Method         string   `json:"method"`
	InducingPoints int      `json:"inducing_points"`
	Neighbors      int      `json:"neighbors"`
}

// fitOrder is a fitRequest without the table, whose memory is then free during the fit.
type fitOrder struct {
	service.Training
	name *string
	wait time.Duration
}

func (x *exchange) readFit() (order fitOrder, err error) {
	var r fitRequest
	if err := x.decode(&r); err != nil {
		return order, err
	}
	if order.wait, err = r.duration(defaultWait); err != nil {
		return order, err
	}
	order.name = r.Name
	order.Spec = model.Spec{
		Kernel: r.Kernel, NoiseVariance: r.Noise.Fixed, PriorMean: r.PriorMean, Transform: r.Transform,
		Hyperprior: r.Hyperprior, Method: r.Method, InducingPoints: r.InducingPoints, Neighbors: r.Neighbors,
	}
	order.Data, order.Warnings, err = r.X.Training(r.labels(), r.Options)
	return order, err
}

func createModel(x *exchange) error {
	order, err := x.readFit()
	if err != nil {
		return err
	}
	return x.replyChanged(x.call.Create(x.ctx, order.name, order.Training, order.wait))
}

func putModel(x *exchange) error {
	order, err := x.readFit()
	if err != nil {
		return err
	}
	if err := x.checkName(order.name); err != nil {
		return err
	}
	return x.replyChanged(x.call.Put(x.ctx, x.ref, order.Training, x.precondition(), order.wait))
}

func observe(x *exchange) error {
	var r struct {
		labelled
		waiting
		Refit bool `json:"refit"`
	}
	if err := x.decode(&r); err != nil {
		return err
	}
	wait, err := r.duration(defaultWait)
	if err != nil {
		return err
	}
	return x.replyChanged(x.call.Observe(x.ctx, x.ref, service.Observations{
		Read: func(fit *service.Fit) (gp.Data, []gp.Warning, error) {
			return r.withNoise(r.X.Observations(fit.Inputs, fit.Target, r.labels(), r.Options))
		},
		Condition: x.precondition(), Refit: r.Refit, Wait: wait,
	}))
}

// withNoise gives every row that has been read the request's noise_variance, if that is one number.
func (l *labelled) withNoise(more gp.Data, warnings []gp.Warning, err error) (gp.Data, []gp.Warning, error) {
	if err != nil || l.Noise.Fixed == nil {
		return more, warnings, err
	}
	if more.Noise != nil {
		return more, nil, errTwoNoises()
	}
	more.Noise = slices.Repeat([]float64{*l.Noise.Fixed}, more.Len())
	return more, warnings, nil
}

func errTwoNoises() error {
	return gp.Errorf(gp.Invalid, "repeated_field", "give noise_variance or noise_column, not both").At("/noise_variance")
}

// replyChanged answers a call that fits or appends.
func (x *exchange) replyChanged(info service.Info, err error) error {
	if err != nil {
		return err
	}
	status := http.StatusOK
	switch {
	case info.Fitting():
		status = http.StatusAccepted
	case info.Version == 1:
		status = http.StatusCreated
	}
	if status != http.StatusOK {
		x.w.Header().Set("Location", "/models/"+info.ID)
	}
	x.setETag(info.Version)
	return x.reply(status, viewModel(info))
}
