package api

import (
	"net/http"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/table"
)

func diagnostics(x *exchange) error {
	var r levelled
	loaded, err := x.loadAndDecode(&r)
	if err != nil {
		return err
	}
	report, err := x.call.Diagnostics(x.ctx, loaded, r.level())
	if err != nil {
		return err
	}
	return x.reply(http.StatusOK, struct {
		model.Diagnostics
		Version int64 `json:"version"`
	}{report, loaded.Version})
}

func score(x *exchange) error {
	var r struct {
		labelled
		levelled
	}
	loaded, err := x.loadAndDecode(&r)
	if err != nil {
		return err
	}
	training := loaded.Model.Data()
	heldOut, warnings, err := r.withNoise(r.X.HeldOut(training.Inputs, training.Target, r.labels(), r.Options))
	if err != nil {
		return err
	}
	result, err := x.call.Score(x.ctx, loaded, heldOut, r.level())
	if err != nil {
		return err
	}
	return x.reply(http.StatusOK, struct {
		N int `json:"n"`
		model.Score
		Warnings []gp.Warning `json:"warnings"`
		Version  int64        `json:"version"`
	}{heldOut.Len(), result, warnings, loaded.Version})
}

func compare(x *exchange) error {
	var r struct {
		Kernels []string `json:"kernels"`
	}
	if err := x.decode(&r); err != nil {
		return err
	}
	candidates, err := x.call.Compare(x.ctx, x.ref, r.Kernels)
	if err != nil {
		return err
	}
	return x.reply(http.StatusOK, struct {
		Candidates []model.Candidate `json:"candidates"`
	}{candidates})
}

func proportion(x *exchange) error {
	var r struct {
		levelled
		Successes *float64      `json:"successes"`
		Failures  *float64      `json:"failures"`
		Prior     table.Numbers `json:"prior"`
	}
	if err := x.decode(&r); err != nil {
		return err
	}
	prior := [2]float64{1, 1}
	switch {
	case r.Successes == nil:
		return gp.Errorf(gp.Invalid, "missing_field", "successes is missing: give the count, even if it is 0").At("/successes")
	case r.Failures == nil:
		return gp.Errorf(gp.Invalid, "missing_field", "failures is missing: give the count, even if it is 0").At("/failures")
	case len(r.Prior) == len(prior):
		prior = [2]float64(r.Prior)
	case r.Prior != nil:
		return gp.Errorf(gp.Invalid, "invalid_prior", "prior must be the two parameters of a Beta distribution, as [1, 1] is").At("/prior")
	}
	mean, interval, err := model.Proportion(*r.Successes, *r.Failures, prior, r.level())
	if err != nil {
		return err
	}
	return x.reply(http.StatusOK, struct {
		Mean     float64    `json:"mean"`
		Interval [2]float64 `json:"interval"`
		Level    float64    `json:"level"`
	}{mean, interval, r.level()})
}
