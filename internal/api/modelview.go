package api

import (
	"cmp"
	"slices"
	"time"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/service"
)

// modelView is a model as callers see it. What a fit finds is null until there is one.
type modelView struct {
	ID   string  `json:"id"`
	Name *string `json:"name"`
	statusView
	Version           int64            `json:"version"`
	CreatedAt         time.Time        `json:"created_at"`
	UpdatedAt         time.Time        `json:"updated_at"`
	N                 int              `json:"n"`
	Inputs            []gp.Input       `json:"inputs"`
	Target            string           `json:"target"`
	Method            *string          `json:"method"`
	InducingPoints    int              `json:"inducing_points,omitzero"`
	Neighbors         int              `json:"neighbors,omitzero"`
	Kernel            *string          `json:"kernel"`
	Terms             []map[string]any `json:"terms"`
	NoiseVariance     *float64         `json:"noise_variance"`
	MeanNoiseVariance *float64         `json:"mean_noise_variance,omitzero"`
	PriorMean         *float64         `json:"prior_mean"`
	Transform         *string          `json:"transform"`
	Pending           *statusView      `json:"pending"`
	Fit               *model.Report    `json:"fit"`
	Warnings          []gp.Warning     `json:"warnings"`
}

type statusView struct {
	Status   string        `json:"status"`
	Progress *progressView `json:"progress,omitzero"`
	Error    *problem      `json:"error,omitzero"`
}

type progressView struct {
	model.Progress
	Queued bool `json:"queued"`
}

func viewModel(info service.Info) modelView {
	fit := cmp.Or(info.Serving, info.Pending)
	view := modelView{
		ID: info.ID, Name: nullable(info.Name), Version: info.Version, CreatedAt: info.Created, UpdatedAt: info.Updated,
		N: fit.Rows, Inputs: fit.Inputs, Target: fit.Target, Warnings: slices.Concat(fit.Warnings, fit.Fitted.Warnings),
	}
	if info.Serving == nil {
		view.statusView = viewPending(info.Pending)
		return view
	}
	view.Status = "ready"
	if info.Pending != nil {
		view.Pending = new(viewPending(info.Pending))
	}
	fitted := &fit.Fitted
	view.Method, view.InducingPoints, view.Neighbors = &fitted.Method, len(fitted.Inducing), fitted.Neighbors
	view.Kernel, view.Terms = &fitted.Kernel, fitted.Terms()
	view.PriorMean, view.Transform, view.Fit = &fitted.PriorMean, &fitted.Transform, &fitted.Report
	if fitted.PerRowNoise {
		view.MeanNoiseVariance = &fitted.NoiseVariance
	} else {
		view.NoiseVariance = &fitted.NoiseVariance
	}
	return view
}

func viewPending(fit *service.Fit) statusView {
	view := statusView{Status: "fitting", Progress: &progressView{Progress: fit.Progress, Queued: fit.Queued}}
	if fit.Failure != nil {
		view.Status, view.Error = "failed", toProblem(fit.Failure)
	}
	return view
}
