package api

import (
	"bytes"
	"cmp"
	"net/http"

	"gpserver/internal/model/gp"
	"gpserver/internal/service"
	"gpserver/internal/study"
)

const defaultLeaseSeconds = 24 * 3600

// nested is embedded in each request that is read into maps and lists, which take far more memory than their text.
type nested struct{}

type hasNesting interface {
	memory(content []byte) (int64, error)
}

func (nested) memory(content []byte) (int64, error) {
	const perValue, perContainer, mostValues = 128, 400, study.MaxTrials * (study.MaxParameters + 10)
	values, containers := bytes.Count(content, []byte(",")), bytes.Count(content, []byte("{"))+bytes.Count(content, []byte("["))
	if values+containers > mostValues {
		return 0, gp.Errorf(gp.TooLarge, "body_too_large",
			"the body has more values than %d trials of %d parameters, the limits of a study", study.MaxTrials, study.MaxParameters)
	}
	return int64(len(content) + perValue*values + perContainer*containers), nil
}

type studyRequest struct {
	nested
	Name         *string     `json:"name"`
	Goal         string      `json:"goal"`
	Seed         *uint64     `json:"seed"`
	LeaseSeconds *float64    `json:"lease_seconds"`
	Parameters   study.Space `json:"parameters"`
}

func createStudy(x *exchange) error {
	var r studyRequest
	if err := x.decode(&r); err != nil {
		return err
	}
	return r.create(x, false)
}

func putStudy(x *exchange) error {
	var r studyRequest
	if err := x.decode(&r); err != nil {
		return err
	}
	if err := x.checkName(r.Name); err != nil {
		return err
	}
	r.Name = new(x.ref)
	return r.create(x, true)
}

func (r *studyRequest) create(x *exchange, join bool) error {
	state, created, err := x.call.CreateStudy(x.ctx, r.Name, service.StudySettings{
		Study:        study.Study{Goal: goalOr(r.Goal), Seed: seedOr(r.Seed), Space: r.Parameters},
		LeaseSeconds: valueOr(r.LeaseSeconds, defaultLeaseSeconds),
	}, join)
	if err != nil {
		return err
	}
	if !created {
		return x.reply(http.StatusOK, viewStudy(state))
	}
	x.w.Header().Set("Location", "/studies/"+state.ID)
	return x.reply(http.StatusCreated, viewStudy(state))
}

func goalOr(given string) study.Goal { return cmp.Or(study.Goal(given), study.Minimize) }

func getStudy(x *exchange) error {
	if err := x.decode(&struct{}{}); err != nil {
		return err
	}
	state, err := x.call.Study(x.ctx, x.ref)
	if err != nil {
		return err
	}
	return x.reply(http.StatusOK, viewStudy(state))
}

func listStudies(x *exchange) error {
	page, err := x.page()
	if err != nil {
		return err
	}
	infos, next, err := x.call.Studies(x.ctx, page)
	if err != nil {
		return err
	}
	views := make([]studySummary, len(infos))
	for i, info := range infos {
		views[i] = summariseStudy(info)
	}
	return x.reply(http.StatusOK, struct {
		Studies []studySummary `json:"studies"`
		Next    *string        `json:"next"`
	}{views, nullable(next)})
}

func deleteStudy(x *exchange) error {
	if err := x.decode(&struct{}{}); err != nil {
		return err
	}
	if tag := x.r.Header.Get("If-Match"); tag != "" && tag != "*" {
		return gp.Errorf(gp.Precondition, "version_mismatch", "a study has no version to match; leave If-Match out")
	}
	if err := x.call.DeleteStudy(x.ctx, x.ref); err != nil {
		return err
	}
	x.w.WriteHeader(http.StatusNoContent)
	return nil
}

func ask(x *exchange) error {
	var r struct {
		Count *int `json:"count"`
	}
	if err := x.decode(&r); err != nil {
		return err
	}
	info, trials, err := x.call.Ask(x.ctx, x.ref, valueOr(r.Count, 1))
	if err != nil {
		return err
	}
	views := make([]askedView, len(trials))
	for i, trial := range trials {
		views[i] = viewAsked(info.Space, trial)
	}
	return x.reply(http.StatusOK, struct {
		Trials []askedView `json:"trials"`
	}{views})
}

func tell(x *exchange) error {
	var r struct {
		nested
		Trials []study.Report `json:"trials"`
	}
	if err := x.decode(&r); err != nil {
		return err
	}
	state, err := x.call.Tell(x.ctx, x.ref, r.Trials)
	if err != nil {
		return err
	}
	return x.reply(http.StatusOK, viewResults(state))
}
