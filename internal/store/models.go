package store

import (
	"context"
	"database/sql"
	"time"
)

// Ref picks a record by its ID or, if that is empty, by its Name.
type Ref struct{ ID, Name string }

func (r Ref) column() (name, value string) {
	if r.ID != "" {
		return "id", r.ID
	}
	return "name", r.Name
}

// Head says which state of a model serves.
type Head struct {
	ID string
	// Tip is a random id that changes with every fit and append. Unlike a version, it does not
	// come round again after a backup is restored. It is empty until the first fit is ready.
	Tip string
}

func (h *Head) fields() []any { return []any{&h.ID, &h.Tip} }

// Model is a stored model with its fits.
type Model struct {
	Head
	Name             string
	Version          int64
	Created, Updated time.Time
	Serving, Pending *Fit // either may be nil
}

// Head is the one query of a prediction whose model is cached.
func (s *Store) Head(ctx context.Context, ref Ref) (Head, error) {
	statement, key := s.headByID, ref.ID
	if key == "" {
		statement, key = s.headByName, ref.Name
	}
	ctx, cancel := s.dialect.bound(ctx, statementTimeout/2)
	defer cancel()
	var head Head
	err := statement.QueryRowContext(ctx, key).Scan(&head.ID, &head.Tip)
	return head, Unavailable(err)
}

// ChangedHeads returns the heads of the models that changed in the last while.
func (r Reader) ChangedHeads(ctx context.Context, within time.Duration) ([]Head, error) {
	return all(ctx, r, (*Head).fields, `SELECT id, tip FROM models WHERE updated_at > {now} - $1`, within.Milliseconds())
}

// Heads returns the head of every model.
func (r Reader) Heads(ctx context.Context) ([]Head, error) {
	return all(ctx, r, (*Head).fields, `SELECT id, tip FROM models`)
}

// Model returns one model.
func (r Reader) Model(ctx context.Context, ref Ref) (Model, error) {
	column, key := ref.column()
	return first(r.models(ctx, `models m JOIN fits f ON f.model_id = m.id WHERE m.`+column+` = $1`, key))
}

// Models returns up to limit models whose ids follow after, in the order of their ids.
func (r Reader) Models(ctx context.Context, after string, limit int) ([]Model, error) {
	return r.models(ctx, `(SELECT * FROM models WHERE id > $1 ORDER BY id LIMIT $2) m
		JOIN fits f ON f.model_id = m.id ORDER BY m.id`, after, limit)
}

// models reads models and their fits in one statement, and so from one moment.
func (r Reader) models(ctx context.Context, from string, args ...any) ([]Model, error) {
	var found []Model
	err := r.each(ctx, func(rows *sql.Rows) error {
		var m Model
		var fit Fit
		var created, updated int64
		if err := rows.Scan(append(fit.fields(), &m.Tip, &m.Name, &m.Version, &created, &updated)...); err != nil {
			return err
		}
		if len(found) == 0 || found[len(found)-1].ID != fit.ModelID {
			m.ID, m.Created, m.Updated = fit.ModelID, time.UnixMilli(created).UTC(), time.UnixMilli(updated).UTC()
			found = append(found, m)
		}
		if last := &found[len(found)-1]; fit.State == Ready {
			last.Serving = &fit
		} else {
			last.Pending = &fit
		}
		return nil
	}, `SELECT `+fitColumns+`, m.tip, coalesce(m.name, ''), m.version, m.created_at, m.updated_at FROM `+from, args...)
	return found, err
}

// LockModel returns a model that no other transaction can change until this one ends.
func (t *Tx) LockModel(ctx context.Context, ref Ref) (Model, error) {
	if t.dialect.remote {
		// The lock has its own statement: one that waited for it would still see the fits as they were before.
		column, key := ref.column()
		id, err := one(ctx, t.Reader, scalar[string], `SELECT id FROM models WHERE `+column+` = $1 {lock}`, key)
		if err != nil {
			return Model{}, err
		}
		ref = Ref{ID: id}
	}
	return t.Model(ctx, ref)
}

// InsertModel adds a model, which needs a fit before the transaction ends. It reports false if the name is taken.
func (t *Tx) InsertModel(ctx context.Context, id, name string) (bool, error) {
	return t.exec(ctx, `INSERT INTO models (id, name, tip, version, created_at, updated_at)
		VALUES ($1, nullif($2, ''), '', 0, {now}, {now}) ON CONFLICT (name) DO NOTHING`, id, name)
}

// Advance gives a model its next version and a new tip.
func (t *Tx) Advance(ctx context.Context, head Head) error {
	return t.change(ctx, `UPDATE models SET tip = $2, version = version + 1, updated_at = {now} WHERE id = $1`, head.ID, head.Tip)
}

// DeleteModel deletes a model with its fits and rows.
func (t *Tx) DeleteModel(ctx context.Context, id string) error {
	return t.change(ctx, `DELETE FROM models WHERE id = $1`, id)
}
