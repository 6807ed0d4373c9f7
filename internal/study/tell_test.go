package study

import (
	"reflect"
	"slices"
	"testing"
)

func TestRecord(t *testing.T) {
	before := []Trial{
		{ID: "a", State: Pending, Point: []float64{1}}, {ID: "b", State: Expired, Point: []float64{2}},
		{ID: "c", State: Complete, Point: []float64{3}, Value: 30}, {ID: "d", State: Pending, Point: []float64{4}},
	}
	kept := slices.Clone(before)
	results := []Trial{
		{ID: "a", State: Failed},
		{ID: "b", State: Complete, Value: 20},             // late
		{ID: "c", State: Complete, Value: 30},             // again
		{Point: []float64{3}, State: Complete, Value: 30}, // again, by its point
		{Point: []float64{3}, State: Complete, Value: 31}, // a replicate
		{Point: []float64{4}, State: Complete, Value: 40}, // pending, by its point
		{Point: []float64{3}, State: Complete, Value: 31}, // again within the call
	}
	want := []Trial{
		{ID: "a", State: Failed, Point: []float64{1}}, {ID: "b", State: Complete, Point: []float64{2}, Value: 20}, before[2],
		{ID: "d", State: Complete, Point: []float64{4}, Value: 40}, results[4],
	}
	for _, from := range [][]Trial{before, want} {
		after, places, err := Record(from, results)
		if err != nil || !reflect.DeepEqual(after, want) || !slices.Equal(places, []int{0, 1, 2, 2, 4, 3, 4}) {
			t.Errorf("got %v at %v, and %v", after, places, err)
		}
	}

	refused := func(trials []Trial, result Trial, code, field string) {
		t.Helper()
		_, _, err := Record(trials, []Trial{results[0], result})
		_ = wantError(t, err, code, field)
	}
	refused(before, Trial{ID: "c", State: Complete, Value: 29}, "trial_already_told", "/trials/1")
	refused(before, Trial{ID: "a", State: Complete}, "trial_already_told", "/trials/1")
	refused(before, Trial{ID: "e", State: Failed}, "trial_not_found", "/trials/1/id")
	refused(before, Trial{ID: "d", State: Failed, Point: []float64{5}}, "invalid_trial", "/trials/1/parameters")
	refused(slices.Repeat(before[:1], MaxTrials), results[4], "too_many_trials", "")
	if !reflect.DeepEqual(before, kept) {
		t.Error("Record has changed its argument")
	}
}
