// Package study is Bayesian optimisation: it chooses where to evaluate an expensive function next, either for
// a study of trials or for a fitted model. The same trials and seed give the same choice.
package study

import (
	"fmt"
	"slices"

	"gpserver/internal/model/gp"
)

// The limits of a study.
const (
	MaxParameters = 100
	MaxTrials     = 10_000
	MaxAsked      = 100 // points in one call
)

// Goal says what makes a point worth trying.
type Goal string

// The goals. Only a model can be explored.
const (
	Minimize Goal = "minimize"
	Maximize Goal = "maximize"
	Explore  Goal = "explore"
)

// sign turns a value into one of which more is better.
func (g Goal) sign() float64 {
	if g == Maximize {
		return 1
	}
	return -1
}

// Study is what stays the same from trial to trial. It is stored as JSON.
type Study struct {
	Goal  Goal   `json:"goal"`
	Seed  uint64 `json:"seed"`
	Space Space  `json:"parameters"`
	Memo  *Memo  `json:"-"` // saves work, if set
}

// Check reports what is wrong with a study.
func (s Study) Check() error {
	if s.Goal != Minimize && s.Goal != Maximize {
		return invalid("/goal", "invalid_goal", "goal must be minimize or maximize, not %s", gp.Quote(string(s.Goal)))
	}
	return s.Space.check()
}

// State says how far a trial has come.
type State string

// The states of a trial. An expired one plays no part in the search.
const (
	Pending  State = "pending"
	Complete State = "complete"
	Failed   State = "failed"
	Expired  State = "expired"
)

// Trial is one evaluation of the function.
type Trial struct {
	ID    string
	State State
	Point []float64 // a value for each parameter; that of a category is the index of its choice
	Value float64   // if it is complete
}

// inState returns the trials that are in any of the states.
func inState(trials []Trial, states ...State) []Trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return !slices.Contains(states, t.State) })
}

// CheckCount refuses a number of points that one call cannot ask for.
func CheckCount(count int) error {
	problem := invalid("/count", "invalid_count", "count must be from 1 to %d, not %d", MaxAsked, count)
	switch {
	case count > MaxAsked:
		problem.Kind = gp.TooLarge
	case count >= 1:
		return nil
	}
	return problem
}

// CheckRoom refuses to take a study past its limit of trials.
func CheckRoom(held, added int) error {
	if held+added > MaxTrials {
		return gp.Errorf(gp.TooLarge, "too_many_trials",
			"the study has %d trials, and %d more would pass the limit of %d; start another, and tell it the best results", held, added, MaxTrials)
	}
	return nil
}

func invalid(field, code, format string, args ...any) *gp.Error {
	return gp.Errorf(gp.Invalid, code, format, args...).At(field)
}

// pointer returns the JSON pointer with the given steps, none of which needs escaping.
func pointer(steps ...any) (text string) {
	for _, step := range steps {
		text += fmt.Sprint("/", step)
	}
	return text
}
