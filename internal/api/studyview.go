package api

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"gpserver/internal/service"
	"gpserver/internal/study"
)

type studySummary struct {
	ID      string    `json:"id"`
	Name    *string   `json:"name"`
	Created time.Time `json:"created_at"`
	service.StudySettings
	TrialCount int `json:"trial_count"`
}

func summariseStudy(info service.StudyInfo) studySummary {
	return studySummary{ID: info.ID, Name: nullable(info.Name), Created: info.Created, StudySettings: info.StudySettings, TrialCount: info.TrialCount}
}

type studyView struct {
	studySummary
	resultsView
}

func viewStudy(state service.StudyState) studyView {
	return studyView{summariseStudy(state.StudyInfo), viewResults(state)}
}

type resultsView struct {
	Best        *pickView   `json:"best"`
	Recommended *pickView   `json:"recommended"`
	Trials      []trialView `json:"trials"`
}

func viewResults(state service.StudyState) resultsView {
	view := resultsView{Best: viewPick(state.Space, state.Best), Recommended: viewPick(state.Space, state.Recommended)}
	for _, trial := range state.Trials {
		shown := trialView{askedView: viewAsked(state.Space, trial), State: trial.State}
		if trial.State == study.Complete {
			shown.Value = new(trial.Value)
		}
		view.Trials = append(view.Trials, shown)
	}
	return view
}

// askedView has only fields that tell takes, so that a worker can add a value to it and send it back.
type askedView struct {
	ID         string    `json:"id"`
	Parameters pointView `json:"parameters"`
}

func viewAsked(space study.Space, trial study.Trial) askedView {
	return askedView{ID: trial.ID, Parameters: pointView{space, trial.Point}}
}

type trialView struct {
	askedView
	State study.State `json:"state"`
	Value *float64    `json:"value"`
}

type pickView struct {
	askedView
	Value     float64 `json:"value"`
	Predicted float64 `json:"predicted_value"`
}

func viewPick(space study.Space, pick *study.Pick) *pickView {
	if pick == nil {
		return nil
	}
	return &pickView{askedView: viewAsked(space, pick.Trial), Value: pick.Value, Predicted: pick.Predicted}
}

// pointView is written as an object, in the order of the parameters.
type pointView struct {
	space study.Space
	point []float64
}

func (v pointView) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for i, p := range v.space {
		if err := enc.WriteToken(jsontext.String(p.Name)); err != nil {
			return err
		}
		if err := json.MarshalEncode(enc, p.Shown(v.point[i])); err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}
