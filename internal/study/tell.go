package study

import (
	"fmt"
	"slices"

	"gpserver/internal/model/gp"
)

// Report is the outcome of a trial as a caller gives it. The trial is known by its ID or by its Parameters.
type Report struct {
	ID         string         `json:"id"`
	Parameters map[string]any `json:"parameters"`
	Value      *float64       `json:"value"`
	Failed     bool           `json:"failed"`
}

// Read checks reports, and returns them as trials, each with an ID, a Point or both.
func (s Space) Read(reports []Report) ([]Trial, error) {
	if len(reports) == 0 {
		return nil, invalid("/trials", "no_trials", `trials is empty; send {"trials": [{"id": "…", "value": 0.5}]}`)
	}
	if len(reports) > MaxTrials {
		return nil, gp.Errorf(gp.TooLarge, "too_many_trials", "a study takes %d trials at most, not %d", MaxTrials, len(reports)).At("/trials")
	}
	results := make([]Trial, len(reports))
	for i, r := range reports {
		at := pointer("trials", i)
		switch {
		case r.ID == "" && r.Parameters == nil:
			return nil, invalid(at, "invalid_trial", "a trial needs the id that ask gave it, or its parameters")
		case r.Failed == (r.Value != nil):
			return nil, invalid(at+"/value", "invalid_trial", `a trial needs either a finite number as its value, or "failed": true`)
		case r.Failed:
			results[i] = Trial{ID: r.ID, State: Failed}
		default:
			results[i] = Trial{ID: r.ID, State: Complete, Value: *r.Value}
		}
		if r.Parameters != nil {
			var err error
			if results[i].Point, err = s.point(r.Parameters, at+"/parameters"); err != nil {
				return nil, err
			}
		}
	}
	return results, nil
}

// Record returns the trials with the results that Read gave among them, and the place of each result. New trials come
// last, with no ID. A result that repeats an earlier one changes nothing.
func Record(trials, results []Trial) (after []Trial, places []int, err error) {
	after = slices.Clone(trials)
	for i, result := range results {
		var place int
		if result.ID == "" {
			place = placeByPoint(after, result)
		} else if place, err = placeByID(after, result, pointer("trials", i)); err != nil {
			return nil, nil, err
		}
		if place < 0 {
			place, after = len(after), append(after, result)
		}
		after[place].State, after[place].Value = result.State, result.Value
		places = append(places, place)
	}
	return after, places, CheckRoom(len(trials), len(after)-len(trials))
}

func (t Trial) told() bool { return t.State == Complete || t.State == Failed }

func (t Trial) agrees(result Trial) bool { return t.State == result.State && t.Value == result.Value }

// placeByPoint finds the trial that already has a result, or else one that waits for it. Another value at a told point is a replicate.
func placeByPoint(trials []Trial, result Trial) int {
	waiting := -1
	for i := range trials {
		switch t := &trials[i]; {
		case !slices.Equal(t.Point, result.Point):
		case t.agrees(result):
			return i
		case !t.told():
			waiting = i
		}
	}
	return waiting
}

func placeByID(trials []Trial, result Trial, at string) (int, error) {
	place := slices.IndexFunc(trials, func(t Trial) bool { return t.ID == result.ID })
	if place < 0 {
		return 0, gp.Errorf(gp.NotFound, "trial_not_found", "the study has no trial with the id %s", gp.Quote(result.ID)).At(at + "/id")
	}
	switch t := trials[place]; {
	case result.Point != nil && !slices.Equal(t.Point, result.Point):
		return 0, invalid(at+"/parameters", "invalid_trial", "trial %s has other parameters; give its id alone, or these parameters alone", t.ID)
	case t.told() && !t.agrees(result):
		outcome := "failed"
		if t.State == Complete {
			outcome = fmt.Sprint("the value ", t.Value)
		}
		return 0, gp.Errorf(gp.Conflict, "trial_already_told",
			"trial %s has been told as %s; to add another result at its point, give its parameters and no id", t.ID, outcome).At(at)
	}
	return place, nil
}
