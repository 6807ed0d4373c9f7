package service

import (
	"errors"
	"log/slog"
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/service/budget"
	"gpserver/internal/store"
)

const longWait = time.Minute

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newStore(t *testing.T) string { return filepath.Join(t.TempDir(), "test.db") }

// replica starts a service whose leases are short enough to watch.
func replica(t *testing.T, location string, memory int64) *Service {
	log := slog.New(slog.DiscardHandler)
	db := must(store.Open(t.Context(), location, log))
	s := must(Start(Config{
		Store: db, Budget: budget.New(memory, func(int64) {}), Metrics: prometheus.NewRegistry(), Log: log, Lease: 1500 * time.Millisecond,
	}))
	t.Cleanup(func() {
		s.Close()
		db.Close()
		if used, cached := s.budget.Usage(); used != cached {
			t.Errorf("%d bytes of the budget were never given back", used-cached)
		}
	})
	return s
}

// within runs one call.
func within[T any](s *Service, use func(*Call) (T, error)) (T, error) {
	c := s.Begin()
	defer c.End()
	return use(c)
}

func wave(from, to int) gp.Data {
	data := gp.Data{Inputs: []gp.Input{{Name: "x1", Type: gp.Number}}, Target: "y", X: gp.Rows{Width: 1}}
	for i := from; i < to; i++ {
		data.X.Values, data.Y = append(data.X.Values, float64(i)), append(data.Y, math.Sin(float64(i)/3)+float64(i*i%7)/20)
	}
	return data
}

func fixed(rows int) Training {
	return Training{Spec: model.Spec{Kernel: "rbf(variance=1, lengthscale=2)", NoiseVariance: new(0.01), PriorMean: new(0.0)}, Data: wave(0, rows)}
}

// slow takes long enough to be interrupted, which every test that starts it does.
func slow() Training {
	return Training{Spec: model.Spec{Kernel: "matern52 + rq", Method: "exact"}, Data: wave(0, 4000)}
}

func put(t *testing.T, s *Service, name string, training Training, wait time.Duration) (Info, error) {
	return within(s, func(c *Call) (Info, error) { return c.Put(t.Context(), name, training, Precondition{}, wait) })
}

func observations(more gp.Data, refit bool) Observations {
	return Observations{Read: func(*Fit) (gp.Data, []gp.Warning, error) { return more, nil, nil }, Refit: refit, Wait: longWait}
}

// add appends rows to the model named m.
func add(t *testing.T, s *Service, more gp.Data) (Info, error) {
	return within(s, func(c *Call) (Info, error) { return c.Observe(t.Context(), "m", observations(more, false)) })
}

func predictAt(t *testing.T, s *Service, name string, x float64) (model.Prediction, error) {
	return within(s, func(c *Call) (model.Prediction, error) {
		loaded, err := c.Load(t.Context(), name)
		if err != nil {
			return model.Prediction{}, err
		}
		return c.Predict(t.Context(), loaded, model.Query{X: gp.Rows{Width: 1, Values: []float64{x}}})
	})
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if known, ok := errors.AsType[*gp.Error](err); !ok || known.Code != code {
		t.Errorf("got the error %v, want the code %s", err, code)
	}
}

func wantSame(t *testing.T, got, want model.Prediction) {
	t.Helper()
	if math.Abs(got.Mean[0]-want.Mean[0]) > 1e-9 || math.Abs(got.VarF[0]-want.VarF[0]) > 1e-9 {
		t.Errorf("predicted %v ± %v, want %v ± %v", got.Mean, got.VarF, want.Mean, want.VarF)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(longWait); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

// occupy takes every slot of a replica, so that its fits stay queued until free is called.
func occupy(s *Service) (free func()) {
	for _, lane := range s.lanes {
		for range cap(lane) {
			lane <- struct{}{}
		}
	}
	return func() {
		for _, lane := range s.lanes {
			for range cap(lane) {
				lane.free()
			}
		}
	}
}
