package service

import (
	"fmt"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"gpserver/internal/model"
	"gpserver/internal/store"
)

const plenty = 2 << 30

func TestAQueuedFitRunsOnAReplicaWithRoom(t *testing.T) {
	location := newStore(t)
	full := replica(t, location, plenty)
	occupy(full)
	if info := must(put(t, full, "m", fixed(9), 0)); !info.Pending.Queued || info.Version != 0 {
		t.Fatalf("got %+v", info)
	}
	_, err := predictAt(t, full, "m", 0)
	wantCode(t, err, CodeNotReady)

	replica(t, location, plenty)
	if info := must(full.Describe(t.Context(), "m", longWait)); info.Version != 1 || info.Pending != nil {
		t.Errorf("got %+v", info)
	}
}

func TestTheQueueIsBounded(t *testing.T) {
	s := replica(t, newStore(t), plenty)
	occupy(s)
	for i := range maxQueued {
		must(put(t, s, fmt.Sprint("m", i), fixed(2), 0))
	}
	_, err := put(t, s, "extra", fixed(2), 0)
	wantCode(t, err, CodeQueueFull)
	_, err = s.Describe(t.Context(), "extra", 0)
	wantCode(t, err, "model_not_found")
}

func TestALaterPutCancelsThePendingFit(t *testing.T) {
	location := newStore(t)
	first, second := replica(t, location, plenty), replica(t, location, plenty)
	must(put(t, first, "m", fixed(5), longWait))
	outcome := make(chan error)
	go func() {
		_, err := put(t, first, "m", slow(), longWait)
		outcome <- err
	}()
	eventually(t, "the fit was pending", func() bool { return must(second.Describe(t.Context(), "m", 0)).Fitting() })

	must(predictAt(t, second, "m", 0))
	_, err := add(t, second, wave(5, 6))
	wantCode(t, err, CodeFitPending)

	if info := must(put(t, second, "m", fixed(7), longWait)); info.Version != 2 || info.Serving.Rows != 7 {
		t.Errorf("got %+v", info)
	}
	wantCode(t, <-outcome, "fit_cancelled")
}

func TestDeletingCancelsTheFit(t *testing.T) {
	s := replica(t, newStore(t), plenty)
	must(put(t, s, "m", slow(), 0))
	must(within(s, func(c *Call) (any, error) { return nil, c.Delete(t.Context(), "m", Precondition{}) }))
	eventually(t, "the memory was free", func() bool { used, _ := s.budget.Usage(); return used == 0 })
	if fits := testutil.CollectAndCount(s.metrics.fitDuration); fits != 0 {
		t.Error("the fit ran to its end")
	}
}

func TestDrainingAnswersWaitersAndCostsNoAttempt(t *testing.T) {
	s := replica(t, newStore(t), plenty)
	answer := make(chan Info)
	go func() { answer <- must(put(t, s, "m", slow(), longWait)) }()
	eventually(t, "the fit ran", func() bool { return testutil.ToFloat64(s.metrics.runningFits) == 1 })
	s.Drain()
	if info := <-answer; !info.Fitting() {
		t.Errorf("got %+v", info)
	}
	s.Close()
	if fit := must(s.record(t.Context(), "m")).Pending; fit.State != store.Queued || fit.Lapses != 0 {
		t.Errorf("the fit is %s after %d lapses", fit.State, fit.Lapses)
	}
}

// die does to a queued fit what a replica does that claims it and is killed.
func die(t *testing.T, s *Service, name string) {
	eventually(t, "the fit was queued", func() bool { return must(s.Describe(t.Context(), name, 0)).Pending.Queued })
	fit := *must(s.record(t.Context(), name)).Pending
	fit.Attempt = newID()
	if err := s.store.Update(t.Context(), func(tx *store.Tx) error { return tx.Claim(t.Context(), fit, -time.Second) }); err != nil {
		t.Fatal(err)
	}
}

func TestAFitOutlivesReplicasButNotEveryOne(t *testing.T) {
	s := replica(t, newStore(t), plenty)
	free := occupy(s)
	for name, deaths := range map[string]int{"unlucky": maxLapses - 1, "deadly": maxLapses} {
		must(put(t, s, name, fixed(5), 0))
		for range deaths {
			die(t, s, name)
		}
	}
	free()
	if info := must(s.Describe(t.Context(), "unlucky", longWait)); info.Version != 1 {
		t.Errorf("got %+v", info.Pending)
	}
	wantCode(t, must(s.Describe(t.Context(), "deadly", longWait)).Pending.Failure, "fit_interrupted")
}

// doomed passes the quick checks, and fails when it is fitted.
func doomed() Training {
	data := wave(0, 3)
	data.Y = []float64{1e50, -1e50, 1e50}
	return Training{Spec: model.Spec{Kernel: "rbf(variance=1e-300, lengthscale=1)", NoiseVariance: new(1e-300), PriorMean: new(0.0)}, Data: data}
}

func TestAFailureWithinTheWaitLeavesNothing(t *testing.T) {
	s := replica(t, newStore(t), plenty)
	must(put(t, s, "old", fixed(5), longWait))
	for _, name := range []string{"old", "new"} {
		if _, err := put(t, s, name, doomed(), longWait); err == nil {
			t.Fatal("the fit succeeded")
		}
	}
	infos, _, err := s.List(t.Context(), Page{Limit: 9})
	if err != nil || len(infos) != 1 || infos[0].Version != 1 || infos[0].Pending != nil {
		t.Errorf("got %+v and %v", infos, err)
	}
	if failures := testutil.ToFloat64(s.metrics.failedFits.WithLabelValues(causeInput)); failures != 2 {
		t.Errorf("%v fits failed", failures)
	}
}

func TestAFailureAfterTheWaitStaysUntilTheNextChange(t *testing.T) {
	s := replica(t, newStore(t), plenty)
	must(put(t, s, "m", fixed(5), longWait))
	free := occupy(s)
	must(put(t, s, "m", doomed(), 0))
	free()
	if info := must(s.Describe(t.Context(), "m", longWait)); info.Version != 1 || info.Pending.Failure == nil {
		t.Errorf("got %+v", info)
	}
	if info := must(add(t, s, wave(5, 6))); info.Version != 2 || info.Pending != nil {
		t.Errorf("got %+v", info)
	}
}

func TestAKeyFollowsItsFit(t *testing.T) {
	s := replica(t, newStore(t), plenty)
	create := func() (Info, error) {
		return within(s, func(c *Call) (Info, error) {
			c.SetOnce(Once{Key: "key", Fingerprint: "body"})
			return c.Create(t.Context(), new("m"), fixed(5), longWait)
		})
	}
	free := occupy(s)
	answer := make(chan Info)
	go func() { answer <- must(create()) }()
	eventually(t, "the fit was stored", func() bool { _, err := s.Describe(t.Context(), "m", 0); return err == nil })
	_, err := create()
	wantCode(t, err, CodeInProgress)

	free()
	first := <-answer
	must(add(t, s, wave(5, 6)))
	if again := must(create()); again.ID != first.ID || again.Version != 1 || again.Serving.Rows != 5 {
		t.Errorf("the retry gave %+v", again)
	}
}

func TestAFitWaitsForMemoryOrIsRefused(t *testing.T) {
	s := replica(t, newStore(t), 64<<20)
	_, err := put(t, s, "m", slow(), longWait)
	wantCode(t, err, "memory_limit")

	other := s.budget.Hold()
	other.TryGrow(s.budget.Largest())
	if info := must(put(t, s, "m", fixed(1000), 0)); !info.Pending.Queued {
		t.Errorf("got %+v", info.Pending)
	}
	other.Release()
	if info := must(s.Describe(t.Context(), "m", longWait)); info.Version != 1 {
		t.Errorf("got %+v", info.Pending)
	}
}
