package service

import (
	"errors"
	"time"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

// Info describes a model. It has at least one of its two fits.
type Info struct {
	ID, Name         string
	Version          int64 // 0 until the first fit is ready
	Created, Updated time.Time
	Serving          *Fit // the fit that answers predictions
	Pending          *Fit // a fit that waits, runs or has failed
}

// Fit describes one fit of a model.
type Fit struct {
	store.Layout
	ID       string
	Rows     int
	Spec     model.Spec
	Queued   bool
	Progress model.Progress
	Failure  *gp.Error    // nil unless it failed
	Fitted   model.Fitted // zero unless it serves
}

// bytes returns the size of the rows from one index on.
func (f *Fit) bytes(from int) int64 { return int64(f.Rows-from) * int64(f.RowBytes()) }

// Fitting reports whether a fit waits or runs.
func (i Info) Fitting() bool { return i.Pending != nil && i.Pending.Failure == nil }

func describe(m store.Model) (info Info, err error) {
	info = Info{ID: m.ID, Name: m.Name, Version: m.Version, Created: m.Created, Updated: m.Updated}
	if info.Serving, err = describeFit(m.Serving); err != nil {
		return Info{}, err
	}
	info.Pending, err = describeFit(m.Pending)
	return info, err
}

func describeFit(stored *store.Fit) (*Fit, error) {
	if stored == nil {
		return nil, nil
	}
	fit := &Fit{ID: stored.ID, Rows: stored.Rows, Queued: stored.State == store.Queued}
	var failed *failure
	err := errors.Join(stored.Layout.Decode(&fit.Layout), stored.Spec.Decode(&fit.Spec),
		stored.Progress.Decode(&fit.Progress), stored.Result.Decode(&fit.Fitted), stored.Failure.Decode(&failed))
	if failed != nil {
		fit.Failure = &gp.Error{Kind: failed.Kind, Code: failed.Code, Detail: failed.Detail, Field: failed.Field}
	}
	return fit, err
}

// failure is the stored form of a fit's error.
type failure struct {
	Kind   gp.Kind `json:"kind"`
	Code   string  `json:"code"`
	Detail string  `json:"detail"`
	Field  string  `json:"field,omitzero"`
}

func encodeFailure(e *gp.Error) (store.JSON, error) {
	return store.Encode(failure{Kind: e.Kind, Code: e.Code, Detail: e.Detail, Field: e.Field})
}

// serving returns the fit that serves, or says why there is none.
func (i Info) serving() (*Fit, error) {
	switch {
	case i.Serving != nil:
		return i.Serving, nil
	case i.Fitting():
		return nil, gp.Errorf(gp.Conflict, CodeNotReady, "the model is still being fitted; GET /models/%s?wait=25 waits for it", i.ID)
	default:
		return nil, gp.Errorf(gp.Conflict, "fit_failed", "the model's fit failed: %s", i.Pending.Failure.Detail)
	}
}

// The codes of errors that need more than their Kind says.
const (
	CodeNotReady   = "not_ready"        // a conflict that passes
	CodeFitPending = "fit_pending"      // likewise
	CodeInProgress = "call_in_progress" // likewise
	CodeQueueFull  = "queue_full"       // busy because of what callers have asked for
	CodeInternal   = "internal"         // a fit that failed by a fault of the service
)
