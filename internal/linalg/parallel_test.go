package linalg

import (
	"errors"
	"slices"
	"testing"
	"time"
)

func TestReduceMergesInOrder(t *testing.T) {
	var order []int
	must(t, Reduce(WithWorkers(t.Context(), 4), 40, func(_, task int) error {
		time.Sleep(time.Duration(task%3) * time.Millisecond)
		return nil
	}, func(_, task int) { order = append(order, task) }))
	if len(order) != 40 || !slices.IsSorted(order) {
		t.Errorf("merged %v", order)
	}
}

func TestAFailedTaskFreesThoseThatWait(t *testing.T) {
	failure := errors.New("failure")
	failAt := func(fail func() error) error {
		return Reduce(WithWorkers(t.Context(), 4), 40, func(_, task int) error {
			time.Sleep(time.Millisecond)
			if task == 7 {
				return fail()
			}
			return nil
		}, func(int, int) {})
	}
	if err := failAt(func() error { return failure }); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	defer func() {
		if cause := recover(); cause != "fault" {
			t.Errorf("recovered %v", cause)
		}
	}()
	t.Errorf("returned %v instead of panicking", failAt(func() error { panic("fault") }))
}
