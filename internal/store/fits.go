package store

import (
	"context"
	"time"
)

// State is the stage that a fit has reached.
type State string

// A fit is born queued or running. It returns to the queue if its runner stops.
const (
	Queued  State = "queued"
	Running State = "running"
	Failed  State = "failed"
	Ready   State = "ready"
)

// Fit is one fit of a model to one set of rows.
type Fit struct {
	ID, ModelID string
	State       State
	Lane        string // the queue in which it waits
	Attempt     string // the one run that may renew the lease and end the fit
	Lapses      int    // how many runs have vanished
	Receipt     string // the id of the receipt of the call that asked for it, if any
	Rows        int
	Bytes       int64 // the memory that running it takes
	Progress    JSON
	Failure     JSON
	Spec        JSON
	Layout      JSON
	Result      JSON
}

const fitColumns = `f.id, f.model_id, f.state, f.lane, f.attempt, f.lapses, f.receipt, f.row_count, f.bytes,
	f.progress, f.failure, f.spec, f.layout, f.result`

func (f *Fit) fields() []any {
	return []any{
		&f.ID, &f.ModelID, &f.State, &f.Lane, &f.Attempt, &f.Lapses, &f.Receipt, &f.Rows, &f.Bytes,
		&f.Progress, &f.Failure, &f.Spec, &f.Layout, &f.Result,
	}
}

// InsertFit adds a fit that is queued, or running under a lease.
func (t *Tx) InsertFit(ctx context.Context, f Fit, lease time.Duration) error {
	return t.change(ctx, `INSERT INTO fits (id, model_id, state, lane, attempt, lapses, lease_until, receipt, row_count, bytes, spec, layout)
		VALUES ($1, $2, $3, $4, $5, 0, {now} + $6, $7, $8, $9, $10, $11)`,
		f.ID, f.ModelID, f.State, f.Lane, f.Attempt, lease.Milliseconds(), f.Receipt, f.Rows, f.Bytes, f.Spec, f.Layout)
}

// DeleteFit deletes a fit with its rows.
func (t *Tx) DeleteFit(ctx context.Context, id string) error {
	return t.change(ctx, `DELETE FROM fits WHERE id = $1`, id)
}

// ExtendFit records the Rows, Layout and Result of a ready fit to which rows were appended.
func (t *Tx) ExtendFit(ctx context.Context, f Fit) error {
	return t.change(ctx, `UPDATE fits SET row_count = $2, layout = $3, result = $4 WHERE id = $1`, f.ID, f.Rows, f.Layout, f.Result)
}

// QueueLength counts the queued fits of a lane.
func (r Reader) QueueLength(ctx context.Context, lane string) (int, error) {
	return one(ctx, r, scalar[int], `SELECT count(*) FROM fits WHERE state = 'queued' AND lane = $1`, lane)
}

// NextQueued returns the queued fit of a lane that has the lowest id.
func (r Reader) NextQueued(ctx context.Context, lane string) (Fit, error) {
	return one(ctx, r, (*Fit).fields,
		`SELECT `+fitColumns+` FROM fits f WHERE state = 'queued' AND lane = $1 ORDER BY id LIMIT 1`, lane)
}

// Claim starts f.Attempt on a queued fit. It returns ErrNotFound if the fit is not queued.
func (t *Tx) Claim(ctx context.Context, f Fit, lease time.Duration) error {
	return t.change(ctx, `UPDATE fits SET state = 'running', attempt = $2, lease_until = {now} + $3
		WHERE id = $1 AND state = 'queued'`, f.ID, f.Attempt, lease.Milliseconds())
}

// Renew extends the lease of f.Attempt and records its Progress. It returns ErrNotFound if the attempt is over.
func (t *Tx) Renew(ctx context.Context, f Fit, lease time.Duration) error {
	return t.change(ctx, `UPDATE fits SET lease_until = {now} + $3, progress = $4
		WHERE id = $1 AND attempt = $2 AND state = 'running'`, f.ID, f.Attempt, lease.Milliseconds(), f.Progress)
}

// EndAttempt records the State, Lapses, Result and Failure with which f.Attempt ends.
// It returns ErrNotFound if the attempt is already over.
func (t *Tx) EndAttempt(ctx context.Context, f Fit) error {
	return t.change(ctx, `UPDATE fits SET state = $3, lapses = $4, result = nullif($5, ''), failure = nullif($6, '')
		WHERE id = $1 AND attempt = $2 AND state = 'running'`, f.ID, f.Attempt, f.State, f.Lapses, f.Result, f.Failure)
}

// Lapsed returns the running fits whose leases have run out.
func (r Reader) Lapsed(ctx context.Context) ([]Fit, error) {
	return all(ctx, r, (*Fit).fields, `SELECT `+fitColumns+` FROM fits f WHERE state = 'running' AND lease_until < {now}`)
}
