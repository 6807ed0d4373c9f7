package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"
	"time"
)

func testStudies(t *testing.T, location string) {
	s := open(t, location)
	trials := make([]Trial, 120)
	for i := range trials {
		trials[i] = Trial{Place: i, ID: fmt.Sprint("t", i), State: "pending", Point: Point{float64(i), 0.1, -math.MaxFloat64}, Lapsed: i >= 60}
	}
	update(t, s, func(ctx context.Context, tx *Tx) error {
		for _, study := range []Study{{ID: "a", Name: "named"}, {ID: "b"}, {ID: "c"}, {ID: "d", Name: "named"}} {
			study.Settings = "{}"
			if fresh := must(tx.InsertStudy(ctx, study)); fresh != (study.ID != "d") {
				t.Errorf("inserting %+v reported %v", study, fresh)
			}
		}
		id := must(tx.LockStudy(ctx, Ref{Name: "named"}))
		return errors.Join(tx.PutTrials(ctx, id, trials[:60], 1000*time.Hour), tx.PutTrials(ctx, id, trials[60:], -time.Second))
	})
	for i, value := range []float64{5e-324, math.MaxFloat64, 0.1, 3} {
		trials[i].State, trials[i].Value = "complete", value
	}
	update(t, s, func(ctx context.Context, tx *Tx) error { return tx.PutTrials(ctx, "a", trials[:4], -time.Second) })
	if got := must(s.Trials(t.Context(), "a", 0)); !reflect.DeepEqual(got, trials) {
		t.Errorf("the trials came back as %v", got)
	}
	if got := must(s.Trials(t.Context(), "a", 118)); !reflect.DeepEqual(got, trials[118:]) {
		t.Errorf("the last trials came back as %v", got)
	}
	if got := must(s.Study(t.Context(), Ref{Name: "named"})); got.ID != "a" || got.Trials != 120 || time.Since(time.UnixMilli(got.Created)).Abs() > time.Hour {
		t.Errorf("the study came back as %+v", got)
	}
	if got := must(s.Studies(t.Context(), "a", 1)); len(got) != 1 || got[0].ID != "b" || got[0].Trials != 0 {
		t.Errorf("the second page is %+v", got)
	}

	update(t, s, func(ctx context.Context, tx *Tx) error { return tx.DeleteStudy(ctx, "a") })
	if _, err := s.Study(t.Context(), Ref{ID: "a"}); !errors.Is(err, ErrNotFound) || len(must(s.Trials(t.Context(), "a", 0))) > 0 {
		t.Errorf("the study or its trials are left: %v", err)
	}
}
