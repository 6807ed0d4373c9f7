package service

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

func wantRebuilds(t *testing.T, s *Service, want float64) {
	t.Helper()
	if got := testutil.ToFloat64(s.metrics.factorisations); got != want {
		t.Errorf("%v models were rebuilt, want %v", got, want)
	}
}

func TestManyCallersShareOneRebuildAndGetTheirOwnAnswers(t *testing.T) {
	location := newStore(t)
	warm, cold := replica(t, location, plenty), replica(t, location, plenty)
	must(put(t, warm, "m", fixed(400), longWait))
	var callers sync.WaitGroup
	for i := range 40 {
		want := must(predictAt(t, warm, "m", float64(i)/3))
		callers.Go(func() { wantSame(t, must(predictAt(t, cold, "m", float64(i)/3)), want) })
	}
	callers.Wait()
	wantRebuilds(t, warm, 0)
	wantRebuilds(t, cold, 1)
}

func TestAppendsExtendTheFactorOnEveryReplica(t *testing.T) {
	location := newStore(t)
	replicas := []*Service{replica(t, location, plenty), replica(t, location, plenty)}
	must(put(t, replicas[0], "whole", fixed(60), longWait))
	must(put(t, replicas[0], "m", fixed(40), longWait))
	var writers sync.WaitGroup
	for row := 40; row < 60; row++ {
		writers.Go(func() { must(add(t, replicas[row%2], wave(row, row+1))) })
	}
	writers.Wait()
	for _, s := range replicas {
		wantSame(t, must(predictAt(t, s, "m", 55.5)), must(predictAt(t, replicas[0], "whole", 55.5)))
	}
	if info := must(replicas[1].Describe(t.Context(), "m", 0)); info.Version != 21 || info.Serving.Rows != 60 {
		t.Errorf("version %d has %d rows", info.Version, info.Serving.Rows)
	}
	wantRebuilds(t, replicas[0], 0)
	wantRebuilds(t, replicas[1], 1)
}

func TestACallerThatLeavesCostsNoFactor(t *testing.T) {
	location := newStore(t)
	here, there := replica(t, location, plenty), replica(t, location, plenty)
	id := must(put(t, here, "m", fixed(30), longWait)).ID
	done := must(here.turns.take(t.Context(), id))
	must(add(t, there, wave(30, 35)))

	left, leave := context.WithCancel(t.Context())
	leave()
	c := here.Begin()
	if _, _, err := c.refresh(left, id); err == nil {
		t.Error("the rows were added for a caller that had left")
	}
	c.End()
	done()

	wantSame(t, must(predictAt(t, here, "m", 33)), must(predictAt(t, there, "m", 33)))
	wantRebuilds(t, here, 0)
}

func TestReplicasFollowChangesUnasked(t *testing.T) {
	location := newStore(t)
	writer, reader := replica(t, location, plenty), replica(t, location, plenty)
	id := must(put(t, reader, "m", fixed(5), longWait)).ID
	must(put(t, writer, "m", fixed(6), longWait))
	eventually(t, "the new version was cached", func() bool { entry := reader.cache.peek(id); return entry != nil && entry.Version == 2 })

	must(within(writer, func(c *Call) (any, error) { return nil, c.Delete(t.Context(), id, Precondition{}) }))
	if err := reader.tidy(t.Context()); err != nil || reader.cache.size() != 0 {
		t.Errorf("%d models are cached after %v", reader.cache.size(), err)
	}
}

// After a restored backup, the same fit can reach the same number of rows with other rows.
func TestACachedVersionFromAnotherHistoryIsNotExtended(t *testing.T) {
	location := newStore(t)
	writer, reader := replica(t, location, plenty), replica(t, location, plenty)
	id := must(put(t, writer, "m", fixed(5), longWait)).ID
	must(add(t, writer, wave(5, 6)))
	must(predictAt(t, reader, "m", 0))
	reader.Drain()

	lost := *reader.cache.peek(id)
	lost.head.Tip = newID()
	lost.Model = must(within(writer, func(c *Call) (*Loaded, error) {
		other := fixed(5)
		other.Data = other.Data.Concat(wave(9, 10))
		must(put(t, writer, "other", other, longWait))
		return c.Load(t.Context(), "other")
	})).Model
	reader.cache.mu.Lock()
	reader.cache.entries[id] = &lost
	reader.cache.mu.Unlock()

	must(add(t, writer, wave(6, 7)))
	wantSame(t, must(predictAt(t, reader, "m", 9)), must(predictAt(t, writer, "m", 9)))
}

func TestModelsPastTheBudgetAreEvictedAndRebuilt(t *testing.T) {
	const models = 16
	s := replica(t, newStore(t), 32<<20)
	for i := range models {
		must(put(t, s, fmt.Sprint("m", i), fixed(800), longWait))
	}
	if used, _ := s.budget.Usage(); used > s.budget.Total() || s.cache.size() >= models {
		t.Errorf("%d models take %d bytes", s.cache.size(), used)
	}
	wantSame(t, must(predictAt(t, s, "m0", 3)), must(predictAt(t, s, fmt.Sprint("m", models-1), 3)))
	wantRebuilds(t, s, 1)
}

func TestARefitKeepsEveryRowAndTheSettings(t *testing.T) {
	s := replica(t, newStore(t), plenty)
	training := fixed(20)
	training.Spec.Kernel = "matern32"
	before := must(put(t, s, "m", training, longWait)).Serving.Fitted
	must(add(t, s, wave(20, 25)))
	after := must(within(s, func(c *Call) (Info, error) {
		return c.Observe(t.Context(), "m", observations(wave(25, 40), true))
	})).Serving.Fitted

	training.Data = wave(0, 40)
	if want := must(put(t, s, "whole", training, longWait)).Serving.Fitted; after.Kernel != want.Kernel || after.Kernel == before.Kernel {
		t.Errorf("the kernel went from %s to %s, want %s", before.Kernel, after.Kernel, want.Kernel)
	}
}

func TestRefitsDoNotPileUpWarnings(t *testing.T) {
	s, training := replica(t, newStore(t), plenty), fixed(20)
	training.Warnings = []gp.Warning{{Code: "first"}}
	info := must(put(t, s, "m", training, longWait))
	for row := 20; row < 23; row++ {
		o := Observations{Refit: true, Wait: longWait, Read: func(*Fit) (gp.Data, []gp.Warning, error) {
			return wave(row, row+1), []gp.Warning{gp.Warnf("again", "%d", row)}, nil
		}}
		info = must(within(s, func(c *Call) (Info, error) { return c.Observe(t.Context(), "m", o) }))
	}
	if got, want := info.Serving.Warnings, []gp.Warning{{Code: "first"}, {Code: "again", Message: "22"}}; !slices.Equal(got, want) {
		t.Errorf("the warnings are %v, want %v", got, want)
	}
}

func TestEveryCallIsServedByABatchThatBeganAfterIt(t *testing.T) {
	var clock, batches atomic.Int64
	b := batcher[store.Ref, int64, []int64]{run: func(_ store.Ref, arrivals []int64) ([]int64, error) {
		batches.Add(1)
		return append(slices.Clone(arrivals), clock.Add(1)), nil
	}}
	const callers, calls = 16, 200
	var running sync.WaitGroup
	for range callers {
		running.Go(func() {
			for range calls {
				arrival := clock.Add(1)
				if out, index, _ := b.do(store.Ref{}, arrival); out[index] != arrival || out[len(out)-1] < arrival {
					t.Errorf("the call of %d got place %d in %v", arrival, index, out)
				}
			}
		})
	}
	running.Wait()
	if batches.Load() == callers*calls {
		t.Error("no call shared a batch")
	}
}
