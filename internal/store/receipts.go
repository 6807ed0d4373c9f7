package store

import (
	"context"
	"time"
)

// Receipt records a change that was made under an idempotency key. It is written in the change's own transaction.
type Receipt struct {
	Fingerprint string // of the request
	Outcome     JSON
}

func (r *Receipt) fields() []any { return []any{&r.Fingerprint, &r.Outcome} }

// Receipt returns one receipt.
func (r Reader) Receipt(ctx context.Context, id string) (Receipt, error) {
	return one(ctx, r, (*Receipt).fields, `SELECT fingerprint, outcome FROM receipts WHERE id = $1`, id)
}

// InsertReceipt reports false if the id is taken. It waits for a transaction that is taking it.
func (t *Tx) InsertReceipt(ctx context.Context, id, fingerprint string) (bool, error) {
	return t.exec(ctx, `INSERT INTO receipts (id, fingerprint, created_at) VALUES ($1, $2, {now}) ON CONFLICT (id) DO NOTHING`,
		id, fingerprint)
}

// SetOutcome records what a change came to, if its receipt is still kept.
func (t *Tx) SetOutcome(ctx context.Context, id string, outcome JSON) error {
	_, err := t.exec(ctx, `UPDATE receipts SET outcome = $2 WHERE id = $1`, id, outcome)
	return err
}

// DeleteReceipt frees the key of a change that was undone.
func (t *Tx) DeleteReceipt(ctx context.Context, id string) error {
	_, err := t.exec(ctx, `DELETE FROM receipts WHERE id = $1`, id)
	return err
}

// ExpireReceipts deletes the receipts that are older than age.
func (t *Tx) ExpireReceipts(ctx context.Context, age time.Duration) error {
	_, err := t.exec(ctx, `DELETE FROM receipts WHERE created_at < {now} - $1`, age.Milliseconds())
	return err
}
