package e2e

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// ledger makes changes whose effects can be told apart, and remembers which were acknowledged.
//
// The model "rows" gains rows (i, i), too far apart to affect each other, so it predicts i at i only if it has that row.
// The model "swap" is replaced by one that predicts its own version. Other models are created and left.
type ledger struct {
	rowsSent atomic.Int64

	mu                  sync.Mutex
	lastRow, rowVersion int
	swapVersion         int
	created             []string
}

func newLedger(t *testing.T, c Client) *ledger {
	c.Must(t, "PUT", "/models/rows", interpolating(0), nil)
	c.Must(t, "PUT", "/models/swap", interpolating(1), nil)
	return &ledger{rowVersion: 1, swapVersion: 1}
}

// interpolating is a model that predicts y at 0, and 0 at every other whole number.
func interpolating(y int) object {
	return object{
		"x": []int{-1, 0}, "y": []int{0, y},
		"kernel": "rbf(variance=1, lengthscale=0.05)", "noise_variance": 1e-9, "prior_mean": 0,
	}
}

func (l *ledger) steps() []func(caller) error {
	return []func(caller) error{l.addRow, l.addRow, l.replace, l.create, l.readRow, l.readRow, l.readSwap, l.readSwap}
}

func (l *ledger) addRow(c caller) error {
	row := int(l.rowsSent.Add(1))
	var model modelState
	if err := c.call("POST", "/models/rows/observations", object{"x": []int{row}, "y": []int{row}}, &model); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if model.Version > l.rowVersion {
		l.lastRow, l.rowVersion = row, model.Version
	}
	return nil
}

func (l *ledger) readRow(c caller) error {
	l.mu.Lock()
	row, version := l.lastRow, l.rowVersion
	l.mu.Unlock()
	var p prediction
	if err := c.call("POST", "/models/rows/predict", object{"x": []int{row}}, &p); err != nil {
		return err
	}
	if p.Version < version || math.Abs(p.Mean[0]-float64(row)) > 0.01 {
		return fmt.Errorf("row %d was acknowledged as version %d, but a later prediction was %+v", row, version, p)
	}
	return nil
}

func (l *ledger) replace(c caller) error {
	next := l.swapVersion + 1
	model, err := c.fit("PUT", "/models/swap", interpolating(next))
	if err != nil {
		return err
	}
	if model.Version != next {
		return fmt.Errorf("replacement %d made version %d", next, model.Version)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.swapVersion = next
	return nil
}

func (l *ledger) readSwap(c caller) error {
	l.mu.Lock()
	version := l.swapVersion
	l.mu.Unlock()
	var p prediction
	if err := c.call("GET", "/models/swap/predict?x=0", nil, &p); err != nil {
		return err
	}
	if p.Version < version || math.Abs(p.Mean[0]-float64(p.Version)) > 0.01 {
		return fmt.Errorf("version %d was acknowledged, but a later prediction was %+v", version, p)
	}
	return nil
}

func (l *ledger) create(c caller) error {
	model, err := c.fit("POST", "/models", object{"x": []int{0, 1, 2, 3, 4}, "y": []int{0, 2, 3, 1, -1}, "kernel": "rbf"})
	if err == nil {
		l.created = append(l.created, model.ID)
	}
	return err
}

// audit holds what a replica has against what was acknowledged, while no change is under way.
func (l *ledger) audit(t *testing.T, c Client) {
	t.Helper()
	var data struct {
		Y       []float64 `json:"y"`
		Version int       `json:"version"`
	}
	c.Must(t, "GET", "/models/rows/data", nil, &data)
	added, sent := slices.Sorted(slices.Values(data.Y[2:])), int(l.rowsSent.Load())
	if len(added) != sent || len(slices.Compact(added)) != sent || data.Version != sent+1 {
		t.Errorf("%d rows were acknowledged, but version %d has %v", sent, data.Version, data.Y[2:])
	}
	for _, read := range []func(caller) error{l.readRow, l.readSwap} {
		if err := read(caller{Client: c}); err != nil {
			t.Error(err)
		}
	}
	if stored := readyModels(t, c)[2:]; !slices.Equal(slices.Sorted(slices.Values(stored)), slices.Sorted(slices.Values(l.created))) {
		t.Errorf("the %d models that were acknowledged are not the %d that are stored", len(l.created), len(stored))
	}
}

// readyModels returns the ids of all models, oldest first. Each has to be ready.
func readyModels(t *testing.T, c Client) (ids []string) {
	for path := "/models?limit=1000"; ; {
		var page struct {
			Models []modelState `json:"models"`
			Next   string       `json:"next"`
		}
		c.Must(t, "GET", path, nil, &page)
		for _, model := range page.Models {
			if ids = append(ids, model.ID); model.Status != "ready" {
				t.Errorf("the model %s is %s", model.ID, model.Status)
			}
		}
		if page.Next == "" {
			return ids
		}
		path = "/models?limit=1000&after=" + page.Next
	}
}
