package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// caller is a client that either expects every call to succeed, or retries as docs/api.md says to.
type caller struct {
	Client
	retries bool
}

func asksForRetry(reply Reply) bool {
	return reply.Header.Get("Retry-After") != "" && (reply.Status == http.StatusServiceUnavailable || reply.Status == http.StatusConflict)
}

func (c caller) call(method, path string, body, result any) error {
	var header []string
	if c.retries {
		header = []string{"Idempotency-Key", rand.Text()}
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		reply, err := c.Do(method, path, body, header...)
		if err == nil && reply.OK() {
			return json.Unmarshal(reply.Body, result)
		}
		if !c.retries || err == nil && !asksForRetry(reply) || time.Now().After(deadline) {
			return fmt.Errorf("%s %s gave %s (error: %w)", method, path, reply, err)
		}
	}
}

type modelState struct {
	ID      string  `json:"id"`
	Status  string  `json:"status"`
	Version int     `json:"version"`
	Pending *object `json:"pending"`
}

// fit waits for the fit's end even if the call answers 202, as it does when its replica shuts down.
func (c caller) fit(method, path string, body object) (model modelState, err error) {
	err = c.call(method, path, body, &model)
	if err == nil && (model.Status != "ready" || model.Pending != nil) {
		err = c.call("GET", "/models/"+model.ID+"?wait=100", nil, &model)
	}
	if err == nil && (model.Status != "ready" || model.Pending != nil) {
		err = fmt.Errorf("%s %s left the model %s, with pending %v", method, path, model.Status, model.Pending)
	}
	return model, err
}

// traffic repeats several kinds of step side by side.
type traffic struct {
	t    *testing.T
	done []atomic.Int64 // the successes of each kind
}

// withTraffic runs events while each of steps is repeated, and sees that all of them still work afterwards.
func withTraffic(t *testing.T, c caller, steps []func(caller) error, events func(*traffic)) {
	tr := &traffic{t: t, done: make([]atomic.Int64, len(steps))}
	var stop atomic.Bool
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop.Store(true)
	for i, step := range steps {
		workers.Go(func() {
			for !stop.Load() {
				if err := step(c); err != nil {
					t.Error(err)
					return
				}
				tr.done[i].Add(1)
				time.Sleep(5 * time.Millisecond)
			}
		})
	}
	tr.flow()
	events(tr)
	tr.flow()
}

// flow returns once every kind of step has succeeded several times more.
func (tr *traffic) flow() {
	targets := make([]int64, len(tr.done))
	for i := range targets {
		targets[i] = tr.done[i].Load() + 6
	}
	for i, target := range targets {
		Await(tr.t, "the traffic to flow", func() bool { return tr.t.Failed() || tr.done[i].Load() >= target })
	}
	if tr.t.Failed() {
		tr.t.FailNow()
	}
}
